#include "core/lesson/lesson.h"
#include "core/output/escape.h"
#include "core/output/json.h"
#include "core/output/trace_writer.h"

#include <fmt/core.h>

namespace sortscope {
namespace {

std::string_view contentName(Content content) {
    return content == Content::Elements ? "elements" : content == Content::Indices ? "indices" : "table";
}

class JsonTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        const Dataset& data = outline_.data();
        out_.write(fmt::format(R"({{"format": 1, "algorithm": {}, "settings": {}, "backend": "{}", "device": {}, )"
                               R"("n": {}, "type": "{}", "descending": {},)",
                               jsonString(outline_.spec.algorithm), jsonSettings(outline_.settings),
                               outline_.backend.name(), jsonString(outline_.backend.device), outline_.n,
                               data.typeName(), outline_.spec.descending));
        if (options_.recorded) {
            const BackendInfo& backend = options_.recorded->backend;
            out_.write(fmt::format(R"( "recorded": {{"backend": "{}", "device": {}}},)", backend.name(),
                                   jsonString(backend.device)));
        }
        if (!data.labels.empty()) {
            writeArray("\n \"labels\": ", data.labels.size(),
                       [&](u32 origin, std::string& text) { text += jsonString(data.labels[origin]); });
            out_.write(",");
        }
        out_.write("\n \"passes\": [");
    }

    void add(const TraceRow& row) override {
        if (row.pass != openPass_)
            openPass(row.pass);
        if (row.step) {
            out_.write(fmt::format("{}\n    {{\"index\": {}, \"label\": {}", row.step == 1 ? "" : ",", *row.step,
                                   jsonString(row.label)));
        } else {
            out_.write(options_.steps ? "]" : "");
            writeTimes(row);
        }
        writeKeys(row.origins);
        writeNumbers(", \"origins\": ", row.origins, outline_.n);
        if (!row.step)
            writeNumbers(", \"chunks\": ", row.chunks, none);
        writeComparators(row.comparators);
        writeBuffers(row.buffers);
        out_.write("}");
    }

    void end() override { out_.write("]}\n"); }

private:
    template <class Append>
    void writeArray(std::string_view before, std::size_t count, const Append& append) {
        out_.write(before);
        out_.write("[");
        out_.writeJoined(count, ", ", append);
        out_.write("]");
    }

    void openPass(u32 pass) {
        const PassInfo& info = outline_.passes[pass];
        out_.write(fmt::format("{}\n  {{\"index\": {}, \"kernel\": {}, \"label\": {}, "
                               R"("launch": {{"blocks": {}, "threads": {}, "shared_bytes": {}}}{})",
                               openPass_ == none ? "" : ",", pass, jsonString(info.kernel), jsonString(info.label()),
                               info.launch.blocks, info.launch.threads, info.launch.sharedBytes,
                               options_.steps ? ", \"steps\": [" : ""));
        openPass_ = pass;
    }

    void writeTimes(const TraceRow& row) {
        out_.write(", " + jsonTimes(row.metrics.kernelMs, row.metrics.copyMs));
        if (options_.recorded && row.pass < options_.recorded->passes.size()) {
            const RecordedPass& recorded = options_.recorded->passes[row.pass];
            out_.write(fmt::format(", \"recorded\": {{{}}}", jsonTimes(recorded.kernelMs, recorded.copyMs)));
        }
    }

    void writeKeys(std::span<const u32> origins) {
        const Dataset keys = gatherKeys(outline_.data(), origins);
        const bool real = outline_.data().type() >= KeyType::Float32;
        writeArray(", \"keys\": ", origins.size(), [&](u32 index, std::string& text) {
            if (origins[index] >= outline_.n) {
                text += "null";
                return;
            }
            if (keys.words) {
                text += jsonString(keys.text(index));
                return;
            }
            const std::size_t start = text.size();
            appendKey(keys, index, text);
            // Readers take 2 and -0 for integers, and JSON has no words for nan and inf.
            if (real && text.back() > '9')
                text.insert(start, 1, '"') += '"';
            else if (real && text.find_first_of(".e", start) == std::string::npos)
                text += ".0";
        });
    }

    /// Those from `nullFrom` up are null.
    void writeNumbers(std::string_view before, std::span<const u32> numbers, u32 nullFrom) {
        writeArray(before, numbers.size(), [&](u32 index, std::string& text) {
            if (numbers[index] < nullFrom)
                appendNumber(numbers[index], text);
            else
                text += "null";
        });
    }

    void writeComparators(const std::optional<std::vector<Event>>& comparators) {
        if (!comparators)
            return out_.write(", \"comparators\": null");
        writeArray(", \"comparators\": ", comparators->size(), [&](u32 index, std::string& text) {
            const Event& event = (*comparators)[index];
            appendNumber(event.index, text += '[');
            appendNumber(event.other, text += ", ");
            text += event.outcome ? ", true]" : ", false]";
        });
    }

    void writeBuffers(std::span<const BufferState> buffers) {
        out_.write(", \"buffers\": [");
        for (const BufferState& buffer : buffers) {
            const BufferInfo& info = buffer.info;
            out_.write(fmt::format(R"({}{{"name": {}, "content": "{}")", &buffer == buffers.data() ? "" : ", ",
                                   jsonString(info.name), contentName(info.content)));
            if (info.space == MemorySpace::Shared)
                out_.write(fmt::format(", \"block\": {}", info.block));
            if (info.content == Content::Table)
                writeArray(", \"rows\": ", info.rows(),
                           [&](u32 row, std::string& text) { text += jsonString(info.rowNames[row]); });
            writeNumbers(", \"values\": ", buffer.after.values, info.content == Content::Elements ? outline_.n : none);
            out_.write("}");
        }
        out_.write("]");
    }

    u32 openPass_ = none;
};

} // namespace

std::unique_ptr<TraceWriter> jsonTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    return std::make_unique<JsonTrace>(outline, options, file);
}

} // namespace sortscope
