#include "core/input/read.h"

#include "core/input/list.h"
#include "core/input/npy.h"
#include "core/input/number.h"
#include "core/input/table.h"
#include "core/input/tokens.h"
#include "core/keys/bytes.h"

#include <QStringConverter>

#include <fmt/core.h>

#include <algorithm>

namespace sortscope {
namespace {

/// By its name, or else by holding far more control characters than a damaged text would.
bool isBinary(const Source& source) {
    const std::string extension = source.extension();
    if (extension == "bin" || extension == "raw")
        return true;
    const std::string_view start = source.bytes().substr(0, 4096);
    const auto control = [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); };
    const auto controls = std::count_if(start.begin(), start.end(), control);
    return controls > 1 && controls * 20 > std::ssize(start) &&
           !QStringConverter::encodingForData(QByteArrayView(start.data(), std::ssize(start)));
}

KeyVector readRaw(const Source& source, std::optional<KeyType> type) {
    const std::string extension = source.extension();
    if (extension == "xlsx" || extension == "xls" || extension == "ods" || extension == "numbers")
        throw source.error("this is a workbook; save the sheet as CSV, or copy its column and paste that");
    if (extension == "npz" || extension == "zip" || extension == "gz")
        throw source.error("this is an archive; unpack it first");
    if (extension == "txt" || extension == "csv" || extension == "tsv" || extension == "json")
        throw source.error(
            "this is not text in UTF-8, or in UTF-16 with a byte order mark; raw binary must end in .bin");
    if (!type)
        throw source.error("this is not text; for raw binary, give the keys' type with --type");
    const std::size_t size = source.bytes().size();
    if (size % keyBytes(*type) != 0)
        throw source.error(fmt::format("{} bytes are not a whole number of {} keys", size, keyTypeName(*type)));
    checkKeyCount(source, size / keyBytes(*type));
    return keysFromBytes(source.bytes(), *type, std::endian::little);
}

/// Goes through text, so that what does not fit is refused as it is in any other file.
KeyVector convertKeys(const Source& source, const Dataset& data, KeyType type) {
    KeyVector converted = emptyKeys(type);
    const auto fill = [&](auto& keys) {
        keys.resize(data.size());
        for (u32 index = 0; index < keys.size(); ++index) {
            const std::string text = data.text(index);
            if (const Misfit misfit = parseKey(text, keys[index]); misfit != Misfit::None)
                throw source.error(fmt::format("at index {}, {}", index, describeMisfit(misfit, text, type)));
        }
    };
    std::visit(fill, converted);
    return converted;
}

Dataset npyColumn(const Source& source, const NpyArray& array, std::string_view wanted) {
    const u64 width = array.shape[1];
    const std::optional<Number> number = parseNumber(wanted);
    if (!number || !number->whole || number->real < 1 || number->magnitude > width)
        throw source.error(fmt::format("the array is {} by {}; choose a column from 1 to {} with --column",
                                       array.shape[0], width, width));
    const auto pick = [&]<class Key>(const std::vector<Key>& values) {
        std::vector<Key> column(array.shape[0]);
        for (u64 row = 0; row < column.size(); ++row)
            column[row] = values[row * width + number->magnitude - 1];
        return Dataset{.keys = std::move(column)};
    };
    return std::visit(pick, array.values);
}

void refuseColumns(const Source& source, const ReadOptions& options) {
    if (!options.labelColumn.empty() || !(options.column.empty() || options.column == "1"))
        throw source.error("this is a plain list of numbers, with no columns to choose from");
}

/// A word above the numbers may be a header or a mistyped key, and only the user knows which.
void notifyOfHeading(const Source& text, const TextLayout& layout, const ReadOptions& options) {
    const auto named = [&](const TablePreview::Column& column) { return sameColumnName(column.name, options.column); };
    if (!options.notify ||
        (!options.column.empty() && std::any_of(layout.columns.begin(), layout.columns.end(), named)))
        return;
    const std::string_view heading = trimSpaces({text.bytes().data(), layout.body.data()});
    if (!heading.empty()) {
        const QString oneLine = QString::fromUtf8(heading.data(), std::ssize(heading)).simplified();
        options.notify(fmt::format("{}: took {} for a heading", text.name(), quoteToken(oneLine.toStdString())));
    }
}

bool hasColumns(const NpyArray& array) {
    return array.shape.size() == 2 && array.shape[0] > 1 && array.shape[1] > 1;
}

Dataset readNpyKeys(const Source& source, const ReadOptions& options) {
    NpyArray array = readNpy(source);
    Dataset data;
    if (hasColumns(array)) {
        data = npyColumn(source, array, options.column);
        if (!options.labelColumn.empty()) {
            const Dataset labels = npyColumn(source, array, options.labelColumn);
            for (u32 row = 0; row < labels.size(); ++row)
                data.labels.push_back(labels.text(row));
        }
    } else {
        refuseColumns(source, options);
        data.keys = std::move(array.values);
    }
    if (options.type && options.type != data.type())
        data.keys = convertKeys(source, data, *options.type);
    data.name = source.name();
    return data;
}

std::optional<TablePreview> previewNpy(const Source& source, u32 maxRows) {
    NpyArray array = readNpy(source);
    if (!hasColumns(array))
        return std::nullopt;
    const Dataset cells{.keys = std::move(array.values)};
    const auto width = static_cast<u32>(array.shape[1]);
    TablePreview preview{std::vector(width, TablePreview::Column{.numeric = true}), {}};
    preview.rows.resize(std::min<u64>(maxRows, array.shape[0]));
    for (u32 index = 0; index < preview.rows.size() * width; ++index)
        preview.rows[index / width].push_back(cells.text(index));
    return preview;
}

} // namespace

Dataset readKeys(const Source& source, const ReadOptions& options, const Progress& progress) {
    if (isNpy(source) || source.extension() == "npy")
        return readNpyKeys(source, options);
    if (isBinary(source)) {
        refuseColumns(source, options);
        return {.keys = readRaw(source, options.type), .name = source.name()};
    }
    const Source text = source.decoded();
    const std::optional<std::string_view> bracketed = bracketedList(text);
    const TextLayout layout = bracketed ? TextLayout{*bracketed} : findLayout(text, options);
    if (layout.isList)
        refuseColumns(source, options);
    Dataset data =
        layout.isList
            ? Dataset{readList(text, layout.body, bracketed.has_value(), options, progress), {}, source.name()}
            : readTable(text, layout, options, progress);
    if (!bracketed)
        notifyOfHeading(text, layout, options);
    return data;
}

std::optional<TablePreview> previewTable(const Source& source, u32 maxRows) {
    if (isNpy(source))
        return previewNpy(source, maxRows);
    if (isBinary(source))
        return std::nullopt;
    const Source text = source.decoded();
    const TextLayout layout = bracketedList(text) ? TextLayout() : findLayout(text, {});
    if (layout.isList || layout.columns.size() < 2)
        return std::nullopt;
    TablePreview preview{layout.columns, {}};
    RecordReader reader(layout.body, layout.delimiter);
    for (Record row; preview.rows.size() < maxRows && reader.next(row);) {
        row.fields.resize(layout.columns.size());
        auto& cells = preview.rows.emplace_back();
        for (const Field& field : row.fields)
            cells.push_back(field.unescaped());
    }
    return preview;
}

} // namespace sortscope
