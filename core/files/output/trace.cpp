#include "core/files/output/trace.h"

#include "core/files/output/escape.h"
#include "core/files/output/trace_writer.h"
#include "core/model/moment.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace sortscope {
namespace {

constexpr u64 maxTraceCells = u64{1} << 31;
constexpr u32 maxMarkdownColumns = 256;

bool showsTablesAlone(const Outline& outline) {
    return outline.program && outline.n == 0;
}

Range clampedPasses(const Outline& outline, Range passes) {
    const u32 end = lesser(passes.end, outline.lastPass() + 1);
    return {lesser(passes.begin, end), end};
}

void checkTrace(const Outline& outline, const TraceOptions& options) {
    const u32 passes = clampedPasses(outline, options.passes).size();
    const TraceFormat format = options.format;
    if (showsTablesAlone(outline) && (format == TraceFormat::Npy || options.cells != TraceCells::Keys))
        throw InputError("no keys were found in this program, so it has only tables: write them as text, CSV, "
                         "Markdown or JSON, or name the keys' array with --keys");
    if (u64{passes} * outline.length > maxTraceCells) {
        throw InputError(fmt::format("{} passes of {} elements are too many for one trace; choose up to {} passes",
                                     passes, outline.length, maxTraceCells / outline.length));
    }
    if (options.steps && outline.length > maxStepTraceElements) {
        throw InputError(fmt::format(
            "steps can be traced for up to {} elements, not {}; use fewer keys, or zoom in on them in the window",
            maxStepTraceElements, outline.length));
    }
    if (format == TraceFormat::Npy && options.cells == TraceCells::Keys && outline.data().words)
        throw InputError("the keys are words, and .npy holds numbers; use CSV or JSON, or write their origins");
    if (options.steps && format == TraceFormat::Npy)
        throw InputError("in a step some cells may be unwritten, which .npy cannot show; use CSV or JSON");
    if (format == TraceFormat::Markdown && outline.length > maxMarkdownColumns)
        throw InputError(fmt::format("a Markdown table can have up to {} elements, not {}; use CSV", maxMarkdownColumns,
                                     outline.length));
    if (options.cells == TraceCells::Labels && outline.data().labels.size() != outline.n)
        throw InputError("the input has no labels; read them from a table's column with --label");
    if (options.cells == TraceCells::Labels && (format == TraceFormat::Text || format == TraceFormat::Npy))
        throw InputError("labels can be written as CSV, Markdown or JSON");
}

std::vector<BufferState> otherBuffers(std::vector<BufferState> buffers, u32 array) {
    buffers.erase(buffers.begin() + array);
    return buffers;
}

/// Fetches from the run just what a format shows.
class RowFetcher {
public:
    RowFetcher(Run& run, const TraceOptions& options, Progress progress)
        : run_(run), outline_(*run.outline()), progress_(std::move(progress)), steps_(options.steps),
          json_(options.format == TraceFormat::Json), withBuffers_(json_ || showsTablesAlone(outline_)),
          detailed_(json_ || options.format == TraceFormat::Text) {}

    /// In this order the run only goes forwards.
    void addPass(u32 pass, TraceWriter& writer) {
        row_.pass = pass;
        row_.label = outline_.passes[pass].label();
        fetchComparators(pass);
        if (withBuffers_ || steps_) {
            const Viewport withoutChunks{.maxElements = none, .columns = 1};
            Frame frame = run_.frame(pass, withoutChunks, steps_ ? Logging::InView : Logging::Off, progress_);
            addSteps(frame, writer);
            row_.buffers = otherBuffers(std::move(frame.buffers), frame.target);
            std::erase_if(row_.buffers,
                          [](const BufferState& buffer) { return buffer.info.space == MemorySpace::Shared; });
        }
        fetchArray(pass);
        row_.metrics = run_.metrics()[pass];
        writer.add(row_);
    }

private:
    static void addSteps(const Frame& frame, TraceWriter& writer) {
        for (u32 step = 0; step < frame.steps.size(); ++step) {
            Moment moment = momentAt(frame, {frame.pass, step, std::nullopt});
            TraceRow row{frame.pass, step + 1, frame.steps[step].title, arrayAfter(frame, moment)};
            row.comparators = comparatorsOf(frame, frame.steps[step]);
            row.frame = &frame;
            row.buffers = otherBuffers(std::move(moment.buffers), frame.target);
            writer.add(row);
        }
    }

    static std::vector<Event> comparatorsOf(const Frame& frame, const Step& step) {
        std::vector<Event> comparators;
        for (Event event : std::span(frame.events).subspan(step.events.begin, step.events.size())) {
            if (event.kind == EventKind::Comparator && !frame.buffers[event.buffer].info.isAside()) {
                event.index += frame.buffers[event.buffer].info.anchor;
                event.other += frame.buffers[event.buffer].info.anchor;
                comparators.push_back(event);
            }
        }
        return comparators;
    }

    /// A pass of many layers has many times more comparators than elements.
    void fetchComparators(u32 pass) {
        const PassShape shape = outline_.passes[pass].shape;
        row_.comparators.emplace();
        if (shape == PassShape::Layers && !(json_ && outline_.length <= maxStepTraceElements))
            row_.comparators.reset();
        else if (detailed_ && (shape == PassShape::Layer || shape == PassShape::Layers))
            row_.comparators = run_.comparators(pass, progress_);
    }

    /// A window at a time, since a Chunk for each of millions of elements would dwarf the array.
    void fetchArray(u32 pass) {
        const u32 window = detailed_ ? 1U << 14 : maxElements;
        row_.origins.clear();
        row_.origins.reserve(outline_.length);
        row_.chunks.clear();
        for (u32 begin = 0; begin < outline_.length; begin += window) {
            const Row part = run_.row(pass, {{begin, begin + window}, none, detailed_ ? none : 1, 0}, progress_);
            row_.origins.insert(row_.origins.end(), part.values.begin(), part.values.end());
            for (const Chunk& chunk : part.chunks) {
                if (row_.chunks.empty() || chunk.range.begin > row_.chunks.back())
                    row_.chunks.push_back(chunk.range.begin);
            }
        }
    }

    Run& run_;
    const Outline& outline_;
    Progress progress_;
    bool steps_;
    bool json_;
    bool withBuffers_;
    bool detailed_;
    TraceRow row_;
};

std::unique_ptr<TraceWriter> writerFor(const Outline& outline, const TraceOptions& options, OutputFile& out) {
    if (showsTablesAlone(outline) && options.format != TraceFormat::Json)
        return tablesAloneWriter(outline, options, out);
    switch (options.format) {
    case TraceFormat::Text: return textTraceWriter(outline, options, out);
    case TraceFormat::Json: return jsonTraceWriter(outline, options, out);
    default: return tableTraceWriter(outline, options, out);
    }
}

} // namespace

void appendNumber(u64 number, std::string& text) {
    std::array<char, 20> digits;
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr - digits.data());
}

void appendKey(const Dataset& data, u32 origin, std::string& text) {
    if (data.words) {
        text += data.text(origin);
        return;
    }
    std::array<char, Dataset::maxKeyChars> digits;
    text.append(digits.data(), data.writeText(origin, digits.data()) - digits.data());
}

u32 originOf(const Outline& outline, u32 element) {
    if (element < outline.n)
        return element;
    const OddElement* odd = outline.odd(element);
    return odd ? odd->copyOf : none;
}

std::optional<TraceFormat> traceFormatFor(std::string_view extension) {
    constexpr std::array<std::string_view, 5> extensions = {"txt", "json", "csv", "md", "npy"};
    const auto found = std::find(extensions.begin(), extensions.end(), extension);
    return found == extensions.end() ? std::nullopt
                                     : std::optional(static_cast<TraceFormat>(found - extensions.begin()));
}

void writeTrace(Run& run, const TraceOptions& options, OutputFile& out, const Progress& progress) {
    const Outline& outline = *run.outline();
    checkTrace(outline, options);
    TraceOptions clamped = options;
    const Range passes = clamped.passes = clampedPasses(outline, options.passes);
    const std::unique_ptr<TraceWriter> writer = writerFor(outline, clamped, out);
    u32 pass = passes.begin;
    const auto report = [&] { progress.report(pass - passes.begin, passes.size()); };
    RowFetcher fetcher(run, clamped, Progress([&](u64, u64) { return report(), true; }));

    // In a sweep of its own, since counting a pass and fetching it both start from the pass before.
    if (options.format == TraceFormat::Json)
        run.measure(passes.end - 1, progress);
    writer->begin();
    for (; pass < passes.end; ++pass) {
        report();
        fetcher.addPass(pass, *writer);
    }
    writer->end();
}

Series saveTrace(Run& run, const TraceOptions& options, const std::string& path, const Progress& progress) {
    checkTrace(*run.outline(), options);
    const Range passes = clampedPasses(*run.outline(), options.passes);
    const bool numbered = isNumbered(path);
    if (numbered && passes.size() > maxSeriesFiles)
        throw InputError(fmt::format("{} files are too many; choose up to {} passes, or one file for all",
                                     passes.size(), maxSeriesFiles));
    Series series =
        planSeries(path, passes, passes.size() == run.outline()->passes.size() ? Leftovers::Remove : Leftovers::Refuse);
    OutputFiles files(series.paths, series.outdated);
    for (u32 index = 0; index < series.paths.size(); ++index) {
        TraceOptions part = options;
        if (numbered)
            part.passes = {passes.begin + index, passes.begin + index + 1};
        const Progress byFiles([&](u64, u64) { return progress.report(index, passes.size()), true; });
        writeTrace(run, part, files[index], numbered ? byFiles : progress);
    }
    files.commit();
    return series;
}

void writeResult(Run& run, bool origins, OutputFile& out, const Progress& progress) {
    const std::vector<u32> order = run.result(progress);
    const Dataset& data = run.outline()->data();
    const Dataset sorted = origins ? Dataset() : gatherKeys(data, order);
    PieceWriter(out).writeJoined(order.size(), "", [&](u32 index, std::string& text) {
        if (origins)
            appendNumber(order[index], text);
        else
            appendKey(sorted, index, text);
        if (!data.labels.empty())
            text += '\t' + csvField(data.labels[order[index]]);
        text += '\n';
    });
}

} // namespace sortscope
