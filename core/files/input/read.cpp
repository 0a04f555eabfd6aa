#include "core/files/input/read.h"

#include "core/files/input/json.h"
#include "core/files/input/list.h"
#include "core/files/input/npy.h"
#include "core/files/input/number.h"
#include "core/files/input/table.h"
#include "core/files/input/tokens.h"
#include "core/keys/bytes.h"

#include <QRegularExpression>
#include <QStringConverter>

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// By its name, or else by holding far more control characters than a damaged text would.
bool isBinary(const RawInput& source) {
    const std::string extension = source.extension();
    if (extension == "bin" || extension == "raw")
        return true;
    const std::string_view start = source.bytes().substr(0, 4096);
    const auto control = [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); };
    const auto controls = std::count_if(start.begin(), start.end(), control);
    return controls > 1 && controls * 20 > std::ssize(start) && !QStringConverter::encodingForData(start);
}

KeyVector readRaw(const RawInput& source, std::optional<KeyType> type, u64 mostKeys) {
    const std::string extension = source.extension();
    if (extension == "xlsx" || extension == "xls" || extension == "ods" || extension == "numbers")
        throw source.error("this is a workbook; save the sheet as CSV, or copy its column and paste that");
    if (extension == "npz" || extension == "zip" || extension == "gz")
        throw source.error("this is an archive; unpack it first");
    if (extension == "txt" || extension == "csv" || extension == "tsv" || extension == "json")
        throw source.error("this text is not UTF-8; save the file as UTF-8, or name it .bin if it is raw binary");
    const std::size_t size = source.bytes().size();
    if (!type) {
        std::vector<Reading> readings;
        for (const KeyType each : keyTypes())
            readings.push_back({fmt::format("as {}", keyTypeName(each)), "--type", std::string(keyTypeName(each))});
        throw AmbiguousInput(source.error("this is not text, and raw binary does not show the keys' type"), readings);
    }
    if (size % keyBytes(*type) != 0)
        throw source.error(fmt::format("{} bytes are not a whole number of {} keys", size, keyTypeName(*type)));
    checkKeyCount(source, size / keyBytes(*type));
    return keysFromBytes(source.bytes().substr(0, mostKeys * keyBytes(*type)), *type, std::endian::little);
}

/// Goes through text, so that what does not fit is refused as it is in any other file.
KeyVector convertKeys(const RawInput& source, const Dataset& data, KeyType type) {
    KeyVector converted = emptyKeys(type);
    for (u32 index = 0; index < data.size(); ++index) {
        const std::string text = data.text(index);
        if (const Misfit misfit = addKey(converted, text); misfit != Misfit::None)
            throw source.error(fmt::format("at index {}, {}", index, describeMisfit(misfit, text, type)));
    }
    return converted;
}

Dataset npyColumn(const RawInput& source, const NpyArray& array, std::string_view wanted) {
    const u64 width = array.shape[1];
    const std::optional<Number> number = parseNumber(wanted);
    if (wanted.empty()) {
        std::vector<Reading> readings;
        for (u64 column = 1; column <= std::min<u64>(width, 4); ++column)
            readings.push_back({fmt::format("column {}", column), "--column", std::to_string(column)});
        readings.push_back({"all cells as one list", "--list"});
        throw AmbiguousInput(source.error(fmt::format("the array is {} by {}", array.shape[0], width)), readings);
    }
    if (!number || !number->whole || number->real < 1 || number->magnitude > width)
        throw source.error(fmt::format("the array is {} by {}; choose a column from 1 to {} with --column",
                                       array.shape[0], width, width));
    std::vector<u32> cells;
    for (u64 cell = number->magnitude - 1; cell < array.shape[0] * width; cell += width)
        cells.push_back(static_cast<u32>(cell));
    return gatherKeys(array.values, cells);
}

void refuseColumns(const RawInput& source, const ReadOptions& options) {
    if (!options.labelColumn.empty() || !(options.column.empty() || options.column == "1"))
        throw source.error("this is a plain list, with no columns to choose from");
}

bool hasColumns(const NpyArray& array) {
    return array.shape.size() == 2 && array.shape[0] > 1 && array.shape[1] > 1;
}

Dataset readNpyKeys(const RawInput& source, const ReadOptions& options) {
    NpyArray array = readNpy(source);
    Dataset data;
    const bool table = hasColumns(array) && !options.list;
    if (table) {
        data = npyColumn(source, array, options.column);
        if (!options.labelColumn.empty()) {
            const Dataset labels = npyColumn(source, array, options.labelColumn);
            for (u32 row = 0; row < labels.size(); ++row)
                data.labels.push_back(labels.text(row));
        }
    } else {
        refuseColumns(source, options);
        data = std::move(array.values);
    }
    if (options.type && options.type != data.type())
        data.keys = convertKeys(source, data, *options.type);
    data.name = source.name();
    reportReading(source, options, data, table ? "column " + options.column : "");
    return data;
}

std::optional<TablePreview> previewNpy(const RawInput& source, u32 maxRows) {
    const NpyArray array = readNpy(source);
    if (!hasColumns(array))
        return std::nullopt;
    const auto width = static_cast<u32>(array.shape[1]);
    TablePreview preview{std::vector(width, TablePreview::Column{.kind = TablePreview::Column::Kind::Numbers}), {}};
    preview.rows.resize(std::min<u64>(maxRows, array.shape[0]));
    for (u32 index = 0; index < preview.rows.size() * width; ++index)
        preview.rows[index / width].push_back(array.values.text(index));
    return preview;
}

LaidOutText layOut(const RawInput& source, const ReadOptions& options) {
    const RawInput text = source.decoded();
    std::optional<LaidOutText> json = tableOfJson(text, options);
    return json ? std::move(*json) : LaidOutText{text, findLayout(text, options)};
}

Dataset readOneWay(const RawInput& source, const ReadOptions& options, const Progress& progress) {
    const bool npy = isNpy(source) || source.extension() == "npy";
    const bool binary = npy || isBinary(source);
    if (binary && options.lines)
        throw source.error("this is not text, so it has no lines to choose from");
    if (npy)
        return readNpyKeys(source, options);
    const auto [text, layout] = binary ? LaidOutText{source} : layOut(source, options);
    if (const std::string_view cell = layout.doubtfulHeader; !cell.empty())
        throw firstLineInDoubt(text, cell.data(), quoteToken(cell) + " may belong to a header, or to the keys");
    if (!layout.columns.empty())
        return readTable(text, layout, options, progress);
    refuseColumns(source, options);
    Dataset data = binary ? Dataset{readRaw(source, options.type, options.mostKeys)}
                          : readList(text, layout.body, layout.bracketed, options, progress);
    data.name = source.name();
    reportReading(text, options, data, "", layout.body);
    return data;
}

/// Where a reading leads to another doubt, the first answer to that stands for it.
std::string firstKeysOf(const RawInput& source, ReadOptions options, const Reading& reading, int doubtsLeft = 3) {
    constexpr u32 shown = 6;
    options.set(reading.option, reading.value);
    options.mostKeys = shown + 1;
    options.notify = {};
    try {
        const Dataset data = readOneWay(source, options, {});
        std::string keys;
        for (u32 origin = 0; origin < lesser(data.size(), shown + 1); ++origin)
            keys += (origin == 0 ? "" : data.words ? ", " : " ") + (origin < shown ? data.text(origin) : "...");
        return keys;
    } catch (const AmbiguousInput& next) {
        return doubtsLeft > 0 ? firstKeysOf(source, options, next.readings.front(), doubtsLeft - 1) : "";
    } catch (const InputError&) {
        return "";
    }
}

std::string withReadings(std::string message, const std::vector<Reading>& readings) {
    message += readings.size() > 1 ? "; choose a reading:" : "; to read it all the same:";
    for (const Reading& each : readings) {
        message += fmt::format("\n  {:18} {}: {}", each.option + ' ' + each.value, each.words,
                               each.firstKeys.empty() ? "not all of it can be read" : each.firstKeys);
    }
    return message;
}

} // namespace

AmbiguousInput::AmbiguousInput(const InputError& question, std::vector<Reading> ways)
    : InputError(withReadings(question.what(), ways)), doubt(question.what()), readings(std::move(ways)) {}

void ReadOptions::set(std::string_view option, std::string_view value) {
    if (option == "--lines") {
        static const QRegularExpression range(R"(^([1-9]\d{0,8})(-([1-9]\d{0,8})?)?$)");
        const QRegularExpressionMatch match = range.match(QString::fromUtf8(value));
        const u32 first = match.captured(1).toUInt();
        lines = {first,
                 match.captured(2) == "-" ? none : match.captured(match.captured(2).isEmpty() ? 1 : 3).toUInt() + 1};
        if (!match.hasMatch() || lines->empty())
            throw InputError("--lines takes line numbers from 1, as in 2-10, 2- or 2, not " + quoteToken(value));
    } else if (option == "--type") {
        type = parseKeyType(value);
    } else if (option == "--decimal") {
        decimalMark = value == "comma" ? ',' : '.';
    } else if (option == "--list") {
        list = true;
    } else {
        (option == "--label" ? labelColumn : column) = value;
    }
}

Dataset readKeys(const RawInput& source, const ReadOptions& options, const Progress& progress) {
    try {
        return readOneWay(source, options, progress);
    } catch (const AmbiguousInput& error) {
        std::vector<Reading> readings = error.readings;
        for (Reading& reading : readings)
            reading.firstKeys = firstKeysOf(source, options, reading);
        if (std::ranges::all_of(readings, &std::string::empty, &Reading::firstKeys)) {
            // Its own error says more than a choice between failures.
            ReadOptions first = options;
            first.set(readings.front().option, readings.front().value);
            readOneWay(source, first, progress);
        }
        // A column with a bad cell may still be the one that is meant.
        std::erase_if(readings,
                      [](const Reading& each) { return each.firstKeys.empty() && each.option != "--column"; });
        if (readings.empty())
            throw InputError(error.doubt);
        throw AmbiguousInput(InputError(error.doubt), readings);
    }
}

std::optional<TablePreview> previewTable(const RawInput& source, const ReadOptions& options, u32 maxRows) {
    if (isNpy(source))
        return options.list ? std::nullopt : previewNpy(source, maxRows);
    if (isBinary(source))
        return std::nullopt;
    const auto [text, layout] = layOut(source, options);
    if (layout.columns.size() < 2)
        return std::nullopt;
    TablePreview preview{layout.columns, {}};
    RecordReader reader(layout.body, layout.dialect);
    for (Record row; preview.rows.size() < maxRows && reader.next(row);) {
        auto& cells = preview.rows.emplace_back();
        for (std::size_t column = 0; column < layout.columns.size(); ++column)
            cells.push_back(unescaped(row.cell(column)));
    }
    return preview;
}

} // namespace sortscope
