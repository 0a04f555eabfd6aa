#include "core/files/output/json.h"
#include "core/files/output/trace_writer.h"

namespace sortscope {
namespace {

std::string_view contentName(Content content) {
    return content == Content::Table ? "table" : content == Content::Indices ? "indices" : "elements";
}

Json backendMembers(const std::optional<BackendInfo>& backend) {
    return {{"backend", backend ? Json(backend->name()) : Json()},
            {"device", backend ? Json(backend->device) : Json()}};
}

Json timeMembers(const auto& times) {
    return {{"kernel_ms", orNull(times.kernelMs)}, {"copy_ms", orNull(times.copyMs)}};
}

class JsonTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        const Dataset& data = outline_.data();
        json_.addMembers({{"format", 1}, {"algorithm", outline_.spec.algorithm}, {"settings", outline_.settings}});
        json_.addMembers(backendMembers(outline_.backend));
        json_.addMembers({{"n", outline_.n}, {"type", data.typeName()}, {"descending", outline_.spec.descending}});
        if (options_.recorded)
            json_.add("recorded", backendMembers(options_.recorded->backend));
        if (!data.labels.empty()) {
            json_.breakLine();
            json_.addTexts("labels", data.labels);
        }
        json_.breakLine();
        json_.open('[', "passes");
    }

    void add(const TraceRow& row) override {
        if (row.pass != openPass_)
            openPass(row.pass);
        if (row.step) {
            json_.breakLine();
            json_.open('{');
            json_.addMembers({{"index", *row.step}, {"label", row.label}});
        } else {
            if (options_.steps)
                json_.close();
            json_.addMembers(timeMembers(row.metrics));
            if (options_.recorded && row.pass < options_.recorded->passes.size())
                json_.add("recorded", timeMembers(options_.recorded->passes[row.pass]));
        }
        writeKeys(row.origins);
        writeNumbers("origins", row.origins, outline_.n);
        if (!row.step)
            writeNumbers("chunks", row.chunks, none);
        writeComparators(row.comparators);
        writeBuffers(row.buffers);
        json_.close();
    }

    void end() override {
        json_.close();
        json_.close();
    }

private:
    void openPass(u32 pass) {
        const PassInfo& info = outline_.passes[pass];
        const Json launch = {{"blocks", info.launch.blocks},
                             {"threads", info.launch.threads},
                             {"shared_bytes", info.launch.sharedBytes}};
        json_.breakLine();
        json_.open('{');
        json_.addMembers({{"index", pass}, {"kernel", info.kernel}, {"label", info.label()}, {"launch", launch}});
        if (options_.steps)
            json_.open('[', "steps");
        openPass_ = pass;
    }

    void writeKeys(std::span<const u32> origins) {
        const Dataset keys = gatherKeys(outline_.data(), origins);
        const bool real = outline_.data().type() >= KeyType::Float32;
        json_.addArray("keys", origins.size(), [&](u32 index, std::string& text) {
            if (origins[index] >= outline_.n) {
                text += "null";
                return;
            }
            if (keys.words) {
                text += jsonText(keys.text(index));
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
    void writeNumbers(std::string_view name, std::span<const u32> numbers, u32 nullFrom) {
        json_.addArray(name, numbers.size(), [&](u32 index, std::string& text) {
            if (numbers[index] < nullFrom)
                appendNumber(numbers[index], text);
            else
                text += "null";
        });
    }

    void writeComparators(const std::optional<std::vector<Event>>& comparators) {
        if (!comparators)
            return json_.add("comparators", {});
        json_.addArray("comparators", comparators->size(), [&](u32 index, std::string& text) {
            const Event& event = (*comparators)[index];
            appendNumber(event.index, text += '[');
            appendNumber(event.other, text += ", ");
            text += event.outcome ? ", true]" : ", false]";
        });
    }

    void writeBuffers(std::span<const BufferState> buffers) {
        json_.open('[', "buffers");
        for (const auto& [info, before, after] : buffers) {
            json_.open('{');
            json_.addMembers({{"name", info.name}, {"content", contentName(info.content)}});
            if (info.space == MemorySpace::Shared)
                json_.add("block", info.block);
            if (info.content == Content::Table)
                json_.addTexts("rows", info.rowNames);
            writeNumbers("values", after.values, info.content == Content::Elements ? outline_.n : none);
            json_.close();
        }
        json_.close();
    }

    JsonStream json_{out_};
    u32 openPass_ = none;
};

} // namespace

std::unique_ptr<TraceWriter> jsonTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    return std::make_unique<JsonTrace>(outline, options, file);
}

} // namespace sortscope
