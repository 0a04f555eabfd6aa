#include "app/cli/run_options.h"

#include "app/cli/key_options.h"
#include "core/course/network/read.h"
#include "core/files/lesson/shown_sort.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sortscope {
namespace {

const std::initializer_list<std::string_view> layoutOptions = {"--column", "--label", "--decimal", "--list", "--lines"};

/// The one option that says where the keys come from, or nothing.
std::string_view inputOption(const Arguments& arguments) {
    std::vector<std::string_view> given;
    for (const std::string_view name : {"--values", "--input", "--generate", "--lesson", "FILE"}) {
        if (arguments.has(name))
            given.push_back(name);
    }
    if (given.size() > 1)
        throw InputError(fmt::format("give the input in one way only, not with {}", fmt::join(given, " and ")));
    return given.empty() ? "" : given.front();
}

void refuseOptions(const Arguments& arguments, std::initializer_list<std::string_view> names, std::string_view reason) {
    for (const std::string_view name : names) {
        if (arguments.has(name))
            throw InputError(fmt::format("{} {}", name, reason));
    }
}

void applySetting(std::string_view assignment, RunSpec& spec) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw InputError(fmt::format("--set takes NAME=VALUE, not {}", quoteToken(assignment)));
    const std::string name(assignment.substr(0, equals));
    const std::string_view value = assignment.substr(equals + 1);
    const SettingInfo& setting = findAlgorithm(spec.algorithm).requireSetting(name);
    if (value == "auto")
        spec.settings.erase(name);
    else if (!setting.words.empty())
        spec.settings[name] = setting.valueOfWord(value);
    else
        spec.settings[name] = static_cast<u32>(parseCount(value, name, 0, none - 1));
}

void applyAlgorithmOptions(const Arguments& arguments, RunSpec& spec) {
    std::string algorithm = arguments.has("--network") ? "network" : spec.algorithm;
    if (arguments.has("--algorithm"))
        algorithm = findAlgorithm(arguments.text("--algorithm")).name;
    if (algorithm != spec.algorithm)
        spec = {.data = spec.data, .algorithm = algorithm, .descending = spec.descending};
    if (!findAlgorithm(algorithm).takesNetwork)
        refuseOptions(arguments, {"--network"}, "does not go with the algorithm " + algorithm);
    if (arguments.has("--network"))
        spec.network = readNetworkFile(arguments.text("--network"), {.oneBased = arguments.has("--one-based")});
    for (const std::string& assignment : arguments.all("--set"))
        applySetting(assignment, spec);
    spec.descending = spec.descending || arguments.has("--descending");
}

Dataset generateInput(const Arguments& arguments, const RunSpec& spec) {
    refuseOptions(arguments, layoutOptions, "does not go with generated keys");
    const AlgorithmInfo& algorithm = findAlgorithm(spec.algorithm);
    const u64 n = arguments.has("-n") ? arguments.number("-n")
                  : spec.network      ? spec.network->wires
                                      : algorithm.exampleN;
    const u32 limit = spec.network ? spec.network->wires : algorithm.maxN;
    if (n > limit)
        throw InputError(fmt::format("{} keys are too many: the limit for {} is {}", n, algorithm.name, limit));
    return generate(arguments.has("--generate") ? arguments.text("--generate") : "small", n,
                    readOptions(arguments).type.value_or(KeyType::Int32), arguments.number("--seed"));
}

void requireKeys(const RunRequest& request) {
    if (request.spec.data->size() == 0)
        throw InputError(
            "no keys were found in the lesson's program, so there are none to sort; name their array with --keys");
}

/// Returns whether the run is still the one that the lesson's notes are about.
bool openRecording(const Arguments& arguments, LessonRun& run, RunRequest& request) {
    const std::shared_ptr<const ProgramRecording> saved = run.recording->program;
    if (const KeyChoice choice = readKeyChoice(arguments, saved->choice); choice != saved->choice)
        run.recording = programRun(std::make_shared<const ProgramRecording>(saved->capture, choice));
    request.recording = run.recording;
    request.spec = run.spec = run.recording->spec;
    request.playsRecording = std::ranges::none_of(std::array{"--algorithm", "--set", "--descending", "--network"},
                                                  [&](const char* name) { return arguments.has(name); });
    if (!request.playsRecording) {
        requireKeys(request);
        applyAlgorithmOptions(arguments, request.spec);
    }
    return request.playsRecording && ShownSort::of(*saved) == ShownSort::of(*run.recording->program);
}

/// The same for a built-in sort.
bool openSavedSort(const Arguments& arguments, const RunSpec& saved, RunSpec& spec) {
    spec = saved;
    applyAlgorithmOptions(arguments, spec);
    return spec.algorithm == saved.algorithm && spec.settings == saved.settings &&
           spec.descending == saved.descending && spec.network == saved.network;
}

void openLesson(const Arguments& arguments, const RawInput& source, RunRequest& request) {
    refuseOptions(arguments, {"--type"}, "does not go with a lesson");
    refuseOptions(arguments, layoutOptions, "does not go with a lesson");
    Lesson lesson = readLesson(source);
    if (arguments.has("--scene"))
        lesson.shownScene = static_cast<u32>(arguments.number("--scene", 1, lesson.scenes.size()) - 1);
    LessonRun& run = lesson.run();
    if (run.recording ? openRecording(arguments, run, request)
                      : openSavedSort(arguments, run.opener().spec, request.spec)) {
        request.lesson = std::move(lesson);
        return;
    }
    if (!run.recording)
        tell("the options change the lesson's run, so its notes, position and recorded times do not apply");
    else if (!run.notes.empty() || lesson.isLecture())
        tell("the options change the lesson's run, so its notes and position do not apply");
    if (request.playsRecording)
        request.lesson = {lesson.title, {LessonRun::of(*request.recording)}};
}

} // namespace

std::vector<Option> runOptions() {
    std::vector<std::string_view> shapes;
    for (const InputShape& shape : inputShapes())
        shapes.push_back(shape.name);
    std::vector<Option> options = {
        {"-a,--algorithm", "NAME", "One of those in `sortscope list`; bitonic by default"},
        {.names = "--set",
         .value = "NAME=VALUE",
         .help = "A setting of the algorithm; each is auto by default",
         .repeats = true},
        {"--descending", "", "Greatest key first"},
        {"--network", "FILE", "Your own comparator network"},
        {"--one-based", "", "That file numbers its wires from 1"},
        {"--values", "LIST", "The keys, as in \"5 3 8\""},
        {"-i,--input", "FILE", "A list, CSV, JSON, .npy or raw binary; - is standard input"},
        {"--column", "NAME|N", "The table's column of keys, by name or counted from 1"},
        {"--label", "NAME|N", "A column of labels, which stay with their keys"},
        {"--decimal", "", "The decimal mark, where the numbers do not show it", {"point", "comma"}},
        {"--list", "", "Every cell is a key, even where they stand in columns"},
        {"--lines", "A-B", "The lines that hold the keys, as in 2-10 or 2-"},
        {"--generate", "SHAPE", fmt::to_string(fmt::join(shapes, ", "))},
        {"-n", "N", "How many keys to generate, as in 1000, 1e6 or 2^20"},
        {"--seed", "S", "For generated keys", {}, "1"},
        {"--lesson", "FILE", "A saved lesson"},
        {"--scene", "K", "One scene of that lesson, counted from 1"},
        {"--type", "TYPE", "int8 to int64, uint8 to uint64, float32 or float64"},
        {"--backend", "", "Where the kernels run", {"auto", "cuda", "cpu"}, "auto"},
        {"--memory", "MIB", "The budget for checkpoints, or auto for up to half of the free memory", {}, "auto"},
    };
    std::ranges::move(keyOptions(), std::back_inserter(options));
    return options;
}

ReadOptions readOptions(const Arguments& arguments) {
    ReadOptions options;
    for (const std::string_view name : layoutOptions) {
        if (arguments.has(name))
            options.set(name, arguments.text(name));
    }
    if (arguments.has("--type"))
        options.set("--type", arguments.text("--type"));
    if (options.list)
        refuseOptions(arguments, {"--column", "--label"}, "does not go with --list");
    // One line that the user has just typed needs no report.
    if (!arguments.has("--values") || arguments.text("--values").find('\n') != std::string::npos)
        options.notify = tell;
    return options;
}

RunRequest readRunRequest(const Arguments& arguments, InputNeed need) {
    const std::string& backend = arguments.text("--backend");
    RunRequest request{.backend = backend == "cuda"  ? BackendChoice::Cuda
                                  : backend == "cpu" ? BackendChoice::Cpu
                                                     : BackendChoice::Auto};
    if (arguments.text("--memory") != "auto")
        request.memory = arguments.number("--memory", 0, none) << 20;
    const ReadOptions options = readOptions(arguments);
    const std::string_view input = inputOption(arguments);
    if (input.empty() && need == InputNeed::Required)
        throw InputError(
            "there is no input; give --values \"5 3 8\", --input FILE, --generate SHAPE -n N or --lesson FILE");

    bool hasScenes = false;
    if (need == InputNeed::Ignored || input.empty() || input == "--generate") {
        applyAlgorithmOptions(arguments, request.spec);
        if (need != InputNeed::Ignored && (!input.empty() || arguments.has("-n")))
            request.spec.data = std::make_shared<Dataset>(generateInput(arguments, request.spec));
    } else {
        refuseOptions(arguments, {"-n"}, "goes with --generate only");
        const std::string& value = arguments.text(input);
        const RawInput source = input == "--values" ? RawInput::memory(value, "--values") : RawInput::file(value);
        if (input == "--lesson" || isLesson(source)) {
            openLesson(arguments, source, request);
            hasScenes = true;
        } else {
            applyAlgorithmOptions(arguments, request.spec);
            Dataset data = readKeys(source, options, terminalProgress("reading"));
            if (input == "--values")
                data.name = fmt::format("{} typed {}", data.size(), data.size() == 1 ? "key" : "keys");
            request.spec.data = std::make_shared<Dataset>(std::move(data));
        }
    }
    if (!hasScenes)
        refuseOptions(arguments, {"--scene"}, "goes with a lesson only");
    if (!request.recording && need != InputNeed::Ignored) {
        for (const Option& option : keyOptions())
            refuseOptions(arguments, {option.names}, "is for your own program, or a lesson that holds one");
    }
    // Before a GPU is started for nothing.
    if (request.spec.data && !request.playsRecording)
        resolveSettings(request.spec);
    return request;
}

RunRequest asBuiltIn(RunRequest request) {
    if (std::exchange(request.playsRecording, false)) {
        requireKeys(request);
        request.lesson.reset();
        tell(fmt::format("the lesson's program does not run again: this is the built-in {} on its keys (see -a)",
                         request.spec.algorithm));
        resolveSettings(request.spec);
    }
    return request;
}

RunRequest withoutTimes(RunRequest request, u32 mostKeys) {
    const u32 n = request.spec.data ? request.spec.data->size() : 0;
    // A sort that stops at a small n is a quadratic one.
    const bool isQuadratic = findAlgorithm(request.spec.algorithm).maxN <= 1 << 16;
    if (request.backend == BackendChoice::Auto && n <= (isQuadratic ? 1U << 13 : mostKeys))
        request.backend = BackendChoice::Cpu;
    return request;
}

void withRun(const RunRequest& request, u64 memoryBudget, const std::function<void(Run&)>& work) {
    const auto start = [&](const std::shared_ptr<Backend>& backend) {
        const RunOpener opener = request.playsRecording ? *request.recording : builtInRun(request.spec);
        const std::unique_ptr<Run> run = opener.open(backend, memoryBudget, terminalProgress("starting"));
        if (request.lesson)
            verifyRun(*request.lesson, request.lesson->scene().run, *run, terminalProgress("checking the lesson"));
        work(*run);
    };
    if (request.playsRecording)
        start(nullptr);
    else
        onBackend(request.backend, start);
}

Range readPasses(const Arguments& arguments, const Outline& outline) {
    const u32 last = outline.lastPass();
    if (arguments.has("--pass"))
        refuseOptions(arguments, {"--passes"}, "does not go with --pass");
    const std::string_view name = arguments.has("--pass") ? "--pass" : "--passes";
    if (!arguments.has(name))
        return {0, last + 1};
    const std::string_view text = arguments.text(name);
    const std::size_t dash = name == "--passes" ? text.find('-', 1) : std::string_view::npos;
    const auto first = static_cast<u32>(parseCount(text.substr(0, dash), name, 0, last));
    if (dash == std::string_view::npos)
        return {first, first + 1};
    return {
        first,
        1 + (dash + 1 == text.size() ? last : static_cast<u32>(parseCount(text.substr(dash + 1), name, first, last)))};
}

Progress terminalProgress(std::string activity) {
    if (!isatty(fileno(stderr)))
        return {};
    using Clock = std::chrono::steady_clock;
    /// Wipes its line when the last copy of the Progress goes.
    struct Line {
        Clock::time_point next = Clock::now() + std::chrono::seconds(1);
        std::size_t width = 0;

        ~Line() { std::fprintf(stderr, "%*s%s", static_cast<int>(width), "", width > 0 ? "\r" : ""); }
    };
    return Progress([line = std::make_shared<Line>(), activity = std::move(activity)](u64 done, u64 total) {
        if (total > 0 && Clock::now() >= line->next) {
            const std::string text = fmt::format("{}: {:3}%\r", activity, done * 100 / total);
            std::fputs(text.c_str(), stderr);
            line->width = text.size();
            line->next = Clock::now() + std::chrono::milliseconds(200);
        }
        return true;
    });
}

} // namespace sortscope
