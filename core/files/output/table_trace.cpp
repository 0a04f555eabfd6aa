#include "core/files/input/npy.h"
#include "core/files/output/escape.h"
#include "core/files/output/trace_writer.h"
#include "core/keys/bytes.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

struct TableStyle {
    std::string_view lineStart;
    std::string_view separator;
    std::string_view lineEnd;
    std::string (*escape)(std::string_view);
};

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
            const u32 origin = row.origins[index];
            if (origin >= outline_.n)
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
    TableStyle style_ =
        markdown_ ? TableStyle{"| ", " | ", " |\n", escapeMarkdown} : TableStyle{"", ",", "\n", csvField};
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
        std::vector<u32> origins = row.origins;
        std::erase_if(origins, [&](u32 origin) { return origin >= outline_.n; });
        const bool keys = options_.cells == TraceCells::Keys;
        out_.write(bytesOf(keys ? gatherKeys(outline_.data(), origins).keys : KeyVector(std::move(origins))));
    }
};

} // namespace

std::unique_ptr<TraceWriter> tableTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    if (options.format == TraceFormat::Npy)
        return std::make_unique<NpyTrace>(outline, options, file);
    return std::make_unique<GridTrace>(outline, options, file);
}

} // namespace sortscope
