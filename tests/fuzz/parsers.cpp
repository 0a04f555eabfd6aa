// libFuzzer's entry into each parser: see `./dev fuzz`. A parser may refuse its input, but only with an InputError.

#include "core/course/check/dump.h"
#include "core/course/network/read.h"
#include "core/files/input/npy.h"
#include "core/files/input/read.h"
#include "core/files/lesson/lesson.h"
#include "core/files/lesson/recording.h"
#include "core/keys/bytes.h"
#include "core/recorded/gpu/recording_of.h"
#include "core/recorded/program/findings.h"
#include "core/recorded/program/rewrite.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/play_recording.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

namespace sortscope {
namespace {

void require(bool holds) {
    if (!holds)
        std::abort();
}

RawInput sourceOf(std::string_view bytes, std::string name = "input") {
    return RawInput::memory(std::string(bytes), std::move(name));
}

/// The input's length picks the options, so that sample files serve as seeds as they are.
ReadOptions optionsFor(std::size_t length) {
    ReadOptions options;
    if (length % 3 == 0)
        options.type = keyTypes()[length / 3 % keyTypes().size()];
    options.column = length % 4 == 0 ? "2" : length % 4 == 1 ? "rain" : "";
    options.labelColumn = length % 5 == 0 ? "1" : "";
    if (length % 7 == 0)
        options.decimalMark = length % 2 == 0 ? ',' : '.';
    options.list = length % 13 == 0;
    if (length % 17 == 0)
        options.set("--lines", length % 2 == 0 ? "2-" : "1-3");
    return options;
}

void fuzzKeys(std::string_view bytes) {
    const RawInput source = sourceOf(bytes, bytes.size() % 11 < 5 ? "input.csv" : "input");
    if (const std::optional<TablePreview> preview = previewTable(source)) {
        for (const std::vector<std::string>& row : preview->rows)
            require(row.size() == preview->columns.size());
    }
    const Dataset data = readKeys(source, optionsFor(bytes.size()));
    require(data.labels.empty() || data.labels.size() == data.size());

    if (data.words) {
        require(std::ranges::max(std::get<std::vector<u32>>(data.keys)) < data.words->size());
        return;
    }

    // What was read prints as text that reads back the same.
    std::string printed;
    for (u32 origin = 0; origin < data.size(); ++origin)
        printed += data.text(origin) + ' ';
    try {
        const Dataset again = readKeys(sourceOf(printed), {.type = data.type()});
        require(printed.find("nan") != std::string::npos || bytesOf(again.keys) == bytesOf(data.keys));
    } catch (const InputError&) {
        require(false);
    }
}

void fuzzNpy(std::string_view bytes) {
    const NpyArray array = readNpy(sourceOf(bytes));
    u64 count = 1;
    for (const u64 extent : array.shape)
        count *= extent;
    require(count == Dataset{array.values}.size());
    fuzzKeys(bytes);
}

void fuzzLesson(std::string_view bytes) {
    const Lesson lesson = readLesson(sourceOf(bytes));
    for (const LessonScene& scene : lesson.scenes)
        require(scene.run < lesson.runs.size() && scene.comparison.value_or(0) < lesson.runs.size());
    for (const LessonRun& run : lesson.runs) {
        require(run.generated || run.spec.data->labels.empty() ||
                run.spec.data->labels.size() == run.spec.data->size());
        if (run.recording)
            test::playRecording(*run.recording);
    }
}

/// What lies under a lesson's compression, whose checksum no mutation gets past.
void fuzzRecording(std::string_view bytes) {
    const auto capture =
        std::make_shared<const Capture>(readRecords([&] { return std::string(std::exchange(bytes, {})); }));
    if (test::hasSmallArrays(*capture))
        test::playRecording(programRun(std::make_shared<const ProgramRecording>(capture)));
}

void fuzzCuda(std::string_view bytes) {
    const std::string rewritten =
        rewriteCuda(bytes, [](const Inclusion& inclusion) { return inclusion.isQuoted ? "\"own.h\"" : ""; });
    require(std::ranges::count(rewritten, '\n') == std::ranges::count(bytes, '\n'));
}

void fuzzEmulatorLog(std::string_view bytes) {
    for (const Finding& finding : findingsOf(readEmulatorLog(bytes, {{"sort.cu", "a\nb\nc\n"}})))
        require(!finding.name().empty());
}

void fuzzLaunchLog(std::string_view bytes) {
    // Finding keys takes time by the size of the allocations, which a few bytes can make huge.
    if (std::ranges::any_of(readLaunchLog(bytes).allocationBytes, [](u64 size) { return size > 1 << 12; }))
        return;
    try {
        test::playRecording(programRun(recordingOf({&bytes, 1}, {"sort", 0, 0, bytes.size() % 2 == 0})));
    } catch (const NothingRecorded&) {
        throw;
    } catch (const InputError&) {
        // Whatever is cut out of a log that could be read must be valid.
        require(false);
    }
}

void fuzzNetwork(std::string_view bytes) {
    const Network network = parseNetwork(bytes, {.oneBased = bytes.size() % 4 == 0});
    require(scheduleNetwork(network.wires, network.comparators()) == network);
}

void fuzzDump(std::string_view bytes) {
    const std::optional<DumpWidth> widths[] = {std::nullopt, DumpWidth{3, 4}, DumpWidth{8, 8}};
    const Dump dump = readDump(sourceOf(bytes), widths[bytes.size() % std::size(widths)]);
    require(!dump.rows.empty());
    for (const DumpRow& row : dump.rows) {
        require(row.values.empty() || row.values.size() == row.keys.size());
        for (const u32 cell : row.keys)
            require(cell < dump.text.bytes().size());
    }
    firstRowAsInput(dump);
}

auto chosenParser() {
    const std::map<std::string_view, void (*)(std::string_view)> parsers = {
        {"keys", fuzzKeys},       {"npy", fuzzNpy},         {"lesson", fuzzLesson},
        {"network", fuzzNetwork}, {"dump", fuzzDump},       {"recording", fuzzRecording},
        {"programs", fuzzCuda},   {"log", fuzzEmulatorLog}, {"launches", fuzzLaunchLog}};
    const char* const name = std::getenv("SORTSCOPE_FUZZ");
    return parsers.at(name ? name : "keys");
}

} // namespace

/// Reading a lesson must not start a sort, so the engine is left out.
RunOpener builtInRun(const RunSpec& /*spec*/) {
    std::abort();
}

} // namespace sortscope

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto parser = sortscope::chosenParser();
    try {
        parser({reinterpret_cast<const char*>(data), size});
    } catch (const sortscope::InputError& error) {
        sortscope::require(*error.what() != '\0');
    }
    return 0;
}
