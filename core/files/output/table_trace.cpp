#include "core/base/text.h"
#include "core/files/input/npy.h"
#include "core/files/input/number.h"
#include "core/files/output/escape.h"
#include "core/files/output/trace_writer.h"
#include "core/keys/bytes.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

struct TableStyle {
    std::string_view lineStart;
    std::string_view separator;
    std::string_view lineEnd;
    std::string (*escape)(std::string_view);
};

TableStyle styleOf(TraceFormat format) {
    return format == TraceFormat::Markdown ? TableStyle{"| ", " | ", " |\n", escapeMarkdown}
                                           : TableStyle{"", ",", "\n", csvField};
}

/// A row for each pass and a column for each index. Padding is an empty cell.
class GridTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        writeRow("pass", "step", "label", [](u32 index, std::string& text) { appendNumber(index, text); });
        if (markdown_)
            writeRow("--:", "--:", ":--", [](u32, std::string& text) { text += "--:"; });
    }

    void add(const TraceRow& row) override {
        const Dataset keys = gatherKeys(outline_.data(), row.origins);
        const std::string step = row.step ? std::to_string(*row.step) : "";
        writeRow(std::to_string(row.pass), step, style_.escape(row.label), [&](u32 index, std::string& text) {
            const u32 origin = originOf(outline_, row.origins[index]);
            const OddElement* odd = outline_.odd(row.origins[index]);
            if (odd && options_.cells == TraceCells::Keys)
                text += parseNumber(odd->text) ? odd->text : style_.escape(odd->text);
            else if (odd && origin == none)
                text += foreignMark;
            if (origin == none || (odd && options_.cells == TraceCells::Keys))
                return;
            switch (options_.cells) {
            case TraceCells::Keys:
                return keys.words ? void(text += style_.escape(keys.text(index))) : appendKey(keys, index, text);
            case TraceCells::Origins: return appendNumber(origin, text);
            case TraceCells::Labels: text += style_.escape(outline_.data().labels[origin]);
            }
        });
    }

private:
    template <class Append>
    void writeRow(std::string_view pass, std::string_view step, std::string_view label, const Append& append) {
        const std::string stepCell = options_.steps ? fmt::format("{}{}", step, style_.separator) : "";
        out_.write(fmt::format("{}{}{}{}{}", style_.lineStart, pass, style_.separator, stepCell, label));
        out_.write(outline_.length > 0 ? style_.separator : "");
        out_.writeJoined(outline_.length, style_.separator, append);
        out_.write(style_.lineEnd);
    }

    bool markdown_ = options_.format == TraceFormat::Markdown;
    TableStyle style_ = styleOf(options_.format);
};

/// A line for each row of each table. Their lengths differ, so in CSV and Markdown the cells are one field.
class TablesAloneTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        if (options_.format != TraceFormat::Text)
            writeFields("pass", "step", "label", "array", "values");
        if (options_.format == TraceFormat::Markdown)
            writeFields("--:", "--:", ":--", ":--", ":--");
    }

    void add(const TraceRow& row) override {
        const std::string step = row.step ? std::to_string(*row.step) : "";
        if (options_.format == TraceFormat::Text) {
            out_.write(row.step ? fmt::format("step {}.{}: {}\n", row.pass, step, row.label)
                                : fmt::format("pass {}: {}\n", row.pass, row.label));
        }
        for (const auto& [info, before, after] : row.buffers) {
            for (u32 line = 0; line < info.rows(); ++line) {
                const std::string name = nameOf(info, line, after.range);
                std::string values;
                for (const u32 cell :
                     std::span(after.values).subspan(std::size_t{line} * after.range.size(), after.range.size()))
                    values.append(values.empty() ? "" : " ").append(cell == none ? "?" : info.tableText(cell));
                if (options_.format == TraceFormat::Text)
                    out_.write(fmt::format(" {}: {}\n", name, values));
                else
                    writeFields(std::to_string(row.pass), step, style_.escape(row.label), style_.escape(name),
                                style_.escape(values));
            }
        }
    }

private:
    static std::string nameOf(const BufferInfo& info, u32 line, Range columns) {
        return info.name + (info.rows() > 1 ? fmt::format("[{}]", line) : "") +
               (columns.begin > 0 ? fmt::format(" from {}", columns.begin) : "") +
               (info.block != none ? fmt::format(" of block {}", info.block) : "");
    }

    void writeFields(std::string_view pass, std::string_view step, std::string_view label, std::string_view array,
                     std::string_view values) {
        const std::string stepCell = options_.steps ? fmt::format("{}{}", step, style_.separator) : "";
        out_.write(fmt::format("{0}{3}{1}{4}{5}{1}{6}{1}{7}{2}", style_.lineStart, style_.separator, style_.lineEnd,
                               pass, stepCell, label, array, values));
    }

    TableStyle style_ = styleOf(options_.format);
};

/// Passes by n. An integer type has no value to spare for the padding, so each row leaves it out.
class NpyTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        constexpr std::string_view magicAndVersion("\x93NUMPY\x01\x00", 8);
        constexpr std::size_t headerBytes = 128;
        constexpr std::size_t dictionaryBytes = headerBytes - magicAndVersion.size() - 2;
        const KeyType type = options_.cells == TraceCells::Origins ? KeyType::UInt32 : outline_.data().type();
        const std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                                                   std::endian::native == std::endian::little ? '<' : '>',
                                                   npyTypeCode(type), options_.passes.size(), outline_.n);
        out_.write(fmt::format("{}{}{}{:{}}\n", magicAndVersion, static_cast<char>(dictionaryBytes), '\0', dictionary,
                               dictionaryBytes - 1));
    }

    void add(const TraceRow& row) override {
        std::vector<u32> elements = row.origins;
        std::erase_if(elements, [&](u32 element) { return outline_.isPadding(element); });
        while (elements.size() > outline_.n && elements.back() == none)
            elements.pop_back();
        if (elements.size() != outline_.n || std::ranges::count(elements, none) > 0)
            refuse(row, withNumbers("does not have {} values", {outline_.n}));
        if (options_.cells == TraceCells::Origins) {
            for (u32& element : elements)
                element = originOf(outline_, element);
            return out_.write(bytesOf(KeyVector(std::move(elements))));
        }
        KeyVector keys = gatherKeys(outline_.data(), elements).keys;
        const auto addOddElements = [&](auto& typed) {
            for (u32 index = 0; index < outline_.n; ++index) {
                if (const OddElement* odd = outline_.odd(elements[index]);
                    odd && parseKey(odd->text, typed[index]) != Misfit::None)
                    refuse(row, "has the value " + quoteToken(odd->text));
            }
        };
        if (!outline_.oddElements.empty())
            std::visit(addOddElements, keys);
        out_.write(bytesOf(keys));
    }

private:
    [[noreturn]] static void refuse(const TraceRow& row, std::string_view reason) {
        throw InputError(
            fmt::format("the array {} after pass {}, which .npy cannot show; use CSV or JSON", reason, row.pass));
    }
};

} // namespace

std::unique_ptr<TraceWriter> tableTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    if (options.format == TraceFormat::Npy)
        return std::make_unique<NpyTrace>(outline, options, file);
    return std::make_unique<GridTrace>(outline, options, file);
}

std::unique_ptr<TraceWriter> tablesAloneWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    return std::make_unique<TablesAloneTrace>(outline, options, file);
}

} // namespace sortscope
