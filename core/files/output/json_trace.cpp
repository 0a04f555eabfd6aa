#include "core/files/input/number.h"
#include "core/files/output/json.h"
#include "core/files/output/trace_writer.h"
#include "core/model/clock.h"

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

Json clockMembers(const std::optional<ClockReading>& reading) {
    if (!reading)
        return {{"work", nullptr}, {"span", nullptr}, {"utilisation", nullptr}};
    return {{"work", reading->work}, {"span", reading->span}, {"utilisation", orNull(reading->utilisation())}};
}

/// Empty for what a user's program never does.
std::string_view eventName(EventKind kind) {
    switch (kind) {
    case EventKind::Load: return "load";
    case EventKind::Store: return "store";
    case EventKind::Comparator: return "comparator";
    case EventKind::Swap: return "swap";
    case EventKind::Compare: return "compare";
    case EventKind::Shuffle: return "shuffle";
    case EventKind::StrayLoad: return "stray-load";
    case EventKind::StrayStore: return "stray-store";
    default: return {};
    }
}

/// A value that is known only by its text. JSON has no words for nan and inf.
std::string jsonOfValue(const std::string& text) {
    return parseNumber(text) && Json::accept(text) ? text : jsonText(text);
}

class JsonTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void begin() override {
        const Dataset& data = outline_.data();
        json_.addMembers({{"format", 1},
                          {"algorithm", outline_.program ? Json() : Json(outline_.spec.algorithm)},
                          {"settings", settingsAsJson(outline_.spec.algorithm, outline_.settings)}});
        if (outline_.program)
            json_.add("program", outline_.title);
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
            if (outline_.program)
                writeEvents(*row.frame, row.frame->steps[*row.step - 1]);
        } else {
            if (options_.steps)
                json_.close();
            json_.addMembers(timeMembers(row.metrics));
            writeClock(row.metrics.counts);
            if (options_.recorded && row.pass < options_.recorded->passes.size())
                json_.add("recorded", timeMembers(options_.recorded->passes[row.pass]));
        }
        writeKeys(row.origins);
        writeOrigins("origins", row.origins);
        if (!row.step)
            writeNumbers("chunks", row.chunks);
        writeComparators(row.comparators);
        writeBuffers(row.buffers);
        json_.close();
    }

    void end() override {
        json_.close();
        Json clock = {{"modelled", true}, {"threads", total_.threads}};
        clock.update(clockMembers(isAllCounted_ ? std::optional(total_) : std::nullopt));
        json_.breakLine();
        json_.add("clock", clock);
        json_.close();
    }

private:
    void writeClock(const std::optional<Counts>& counts) {
        isAllCounted_ = isAllCounted_ && counts;
        if (!counts)
            return json_.addMembers(clockMembers(std::nullopt));
        json_.addMembers(clockMembers(ClockReading{counts->work, counts->span, total_.threads}));
        total_.work += counts->work;
        total_.span += counts->span;
    }

    void openPass(u32 pass) {
        const PassInfo& info = outline_.passes[pass];
        Json launch = {{"blocks", info.launch.blocks},
                       {"threads", info.launch.threads},
                       {"shared_bytes", info.launch.sharedBytes}};
        if (info.origin) {
            launch.update({{"grid", info.origin->grid}, {"block", info.origin->block}});
            launch.update(placeMembers(info.origin->launchLine));
        }
        json_.breakLine();
        json_.open('{');
        json_.addMembers({{"index", pass}, {"kernel", info.kernel}, {"label", info.label()}, {"launch", launch}});
        if (options_.steps)
            json_.open('[', "steps");
        openPass_ = pass;
    }

    Json placeMembers(SourceLine line) const {
        return {{"file", line.isKnown() ? Json(outline_.program->files[line.file].name) : Json()},
                {"line", line.isKnown() ? Json(line.number) : Json()}};
    }

    Json cellJson(const BufferInfo& buffer, u32 cell) const {
        const bool isTable = buffer.content == Content::Table;
        if (cell == none || (!isTable && outline_.isPadding(cell)))
            return {};
        return Json::parse(jsonOfValue(isTable ? buffer.tableText(cell) : outline_.text(cell)));
    }

    void writeEvents(const Frame& frame, const Step& step) {
        json_.addArray("events", step.events.size(), [&](u32 index, std::string& text) {
            const Event& event = frame.events[step.events.begin + index];
            const BufferInfo& buffer = frame.buffers[event.buffer].info;
            const bool isStray = event.kind == EventKind::StrayLoad || event.kind == EventKind::StrayStore;
            Json json = {{"kind", eventName(event.kind)},
                         {"block", event.block},
                         {"thread", event.thread},
                         {"tick", event.tick + 1},
                         {"array", buffer.name},
                         {"index", isStray ? Json(static_cast<std::int32_t>(event.index)) : Json(event.index)},
                         {"other", event.other == none ? Json() : Json(event.other)},
                         {"value", isStray ? Json() : cellJson(buffer, event.value)}};
            json.update(placeMembers(outline_.program->sites[event.site]));
            text += jsonText(json);
        });
    }

    void writeKeys(std::span<const u32> origins) {
        const Dataset keys = gatherKeys(outline_.data(), origins);
        const bool real = isFloatType(outline_.data().type());
        json_.addArray("keys", origins.size(), [&](u32 index, std::string& text) {
            if (origins[index] >= outline_.n) {
                const OddElement* odd = outline_.odd(origins[index]);
                text += !odd ? "null" : keys.words ? jsonText(odd->text) : jsonOfValue(odd->text);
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

    static void appendOrNull(u32 number, std::string& text) {
        if (number == none)
            text += "null";
        else
            appendNumber(number, text);
    }

    void writeNumbers(std::string_view name, std::span<const u32> numbers) {
        json_.addArray(name, numbers.size(), [&](u32 index, std::string& text) { appendOrNull(numbers[index], text); });
    }

    void writeOrigins(std::string_view name, std::span<const u32> elements) {
        json_.addArray(name, elements.size(),
                       [&](u32 index, std::string& text) { appendOrNull(originOf(outline_, elements[index]), text); });
    }

    void writeValues(const BufferInfo& info, std::span<const u32> cells) {
        if (info.content == Content::Elements || (outline_.program && info.content != Content::Table))
            return writeOrigins("values", cells);
        if (!info.texts)
            return writeNumbers("values", cells);
        json_.addArray("values", cells.size(), [&](u32 index, std::string& text) {
            text += cells[index] == none ? "null" : jsonOfValue(info.tableText(cells[index]));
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
            if (after.range.begin > 0)
                json_.add("first", after.range.begin);
            writeValues(info, after.values);
            json_.close();
        }
        json_.close();
    }

    JsonStream json_{out_};
    u32 openPass_ = none;
    ClockReading total_{.threads = outline_.widestLaunch()};
    bool isAllCounted_ = true;
};

} // namespace

std::unique_ptr<TraceWriter> jsonTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    return std::make_unique<JsonTrace>(outline, options, file);
}

} // namespace sortscope
