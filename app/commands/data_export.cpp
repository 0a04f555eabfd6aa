#include "app/commands/data_export.h"

#include "core/files/output/trace.h"
#include "core/sorts/algorithms/catalog.h"

#include <QFileInfo>

#include <algorithm>

namespace sortscope {
namespace {

std::string extensionOfPath(const std::string& path) {
    return QFileInfo(QString::fromStdString(path)).suffix().toLower().toStdString();
}

TraceCells readCells(const Arguments& arguments) {
    if (arguments.has("--origins") && arguments.has("--labels"))
        throw InputError("give --origins or --labels, not both");
    return arguments.has("--origins")  ? TraceCells::Origins
           : arguments.has("--labels") ? TraceCells::Labels
                                       : TraceCells::Keys;
}

void traceRun(Run& run, const RunRequest& request, const Arguments& arguments, TraceFormat format,
              const std::string& path) {
    TraceOptions options{.format = format,
                         .passes = readPasses(arguments, *run.outline()),
                         .steps = arguments.text("--grain") == "step",
                         .cells = readCells(arguments)};
    if (request.lesson && request.lesson->run().recorded)
        options.recorded = &*request.lesson->run().recorded;
    if (path != "-")
        return tellOfSeries(saveTrace(run, options, path, terminalProgress("writing")));
    // What is printed cannot be taken back, so the first pass shows beforehand whether the card has room for its log.
    const Outline& outline = *run.outline();
    if (outline.backend && outline.backend->kind == BackendKind::Cuda && format != TraceFormat::Csv &&
        format != TraceFormat::Markdown)
        run.comparators(lesser(greater(options.passes.begin, 1), outline.lastPass()));
    try {
        saveTrace(run, options, path);
    } catch (const DeviceError& error) {
        throw SystemError(error.what());
    }
}

void runAndTrace(const RunRequest& request, const Arguments& arguments, TraceFormat format, const std::string& path) {
    withRun(format == TraceFormat::Json ? request : withoutTimes(request), 0,
            [&](Run& run) { traceRun(run, request, arguments, format, path); });
}

/// The lesson that the options ask for, whose recorded times are still those of its file.
Lesson lessonToExport(const RunRequest& request, const Arguments& arguments) {
    if (arguments.has("--passes"))
        throw InputError("a lesson holds every pass; --pass sets the one that it opens at");
    const bool picksScene = arguments.has("--scene") && request.lesson && request.lesson->isLecture();
    Lesson lesson =
        picksScene ? request.lesson->onlyShownScene() : request.lesson.value_or(Lesson{{}, {{request.spec}}});
    if (lesson.scenes.size() > 1 && (arguments.has("--pass") || arguments.has("--view")))
        throw InputError(
            "this lesson has several scenes; --pass and --view change the one that --scene takes out of it");
    if (!request.lesson)
        lesson.title = findAlgorithm(request.spec.algorithm).titleFor(request.spec) + ": " + request.spec.data->name;
    if (arguments.has("--view")) {
        lesson.scene().view = arguments.text("--view");
        lesson.scene().views.clear();
    }
    return lesson;
}

void exportLesson(const RunRequest& request, const Arguments& arguments, const std::string& path) {
    const Lesson wanted = lessonToExport(request, arguments);
    // Only a whole lesson that goes back to its own file holds all that was read from there.
    std::error_code missing;
    const std::string& source = arguments.text(arguments.has("--lesson") ? "--lesson" : "--input");
    const bool goesBack = request.lesson && wanted.scenes.size() == request.lesson->scenes.size() &&
                          std::filesystem::equivalent(source, path, missing);
    const LessonTarget target =
        goesBack ? LessonTarget{path, Replacing::EvenAnInput, request.lesson} : LessonTarget{path};
    const bool launches =
        !std::ranges::all_of(wanted.runs, [](const LessonRun& run) { return run.recording.has_value(); });
    onBackend(launches ? request.backend : BackendChoice::Cpu, [&](const std::shared_ptr<Backend>& backend) {
        Lesson lesson = wanted;
        if (arguments.has("--pass"))
            lesson.scene().cursor = {
                readPasses(arguments, *lesson.run().opener().open(backend, 0, {})->outline()).begin};
        // New times must not hide that the passes have changed.
        for (LessonRun& run : lesson.runs)
            run.awaitsCheck = run.awaitsCheck && describe(*backend).kind == BackendKind::Cpu && run.generated;
        if (request.lesson)
            verifyLesson(lesson, backend, terminalProgress("checking the lesson"));
        for (LessonRun& run : lesson.runs) {
            if (request.backend == BackendChoice::Cuda)
                run.recorded.reset();
        }
        saveLesson(lesson, backend, target, terminalProgress("recording"));
    });
}

ExitStatus traceCommand(const Arguments& arguments) {
    const std::string& format = arguments.text("--format");
    const std::string extension = format == "text" ? "txt" : format == "markdown" ? "md" : format;
    runAndTrace(readRunRequest(arguments), arguments, traceFormatFor(extension).value_or(TraceFormat::Text), "-");
    return ExitStatus::Done;
}

std::vector<Option> traceCommandOptions() {
    std::vector<Option> options = dataOptions();
    options.insert(options.begin(), {{"--format", "", "How to print them", {"text", "json", "csv", "markdown"}, "text"},
                                     {"--passes", "A-B", "Only these passes; pass 0 is the input"}});
    return options;
}

const bool traceAdded = addCommand({.name = "trace",
                                    .help = "Print the array after every pass",
                                    .takesRun = true,
                                    .options = traceCommandOptions(),
                                    .run = traceCommand});

} // namespace

std::vector<Option> dataOptions() {
    return {{"--grain", "", "Also every step between two barriers of a kernel", {"pass", "step"}, "pass"},
            {"--origins", "", "In data, each element's index in the input instead of its key"},
            {"--labels", "", "In CSV and Markdown, each element's label instead of its key"}};
}

void tellOfSeries(const Series& series) {
    if (series.paths.size() + series.outdated.size() > 1)
        tell("wrote " + series.summary());
}

bool isDataExport(const std::string& path) {
    return extensionOfPath(path) == Lesson::extension || traceFormatFor(extensionOfPath(path));
}

ExitStatus exportData(const RunRequest& request, const Arguments& arguments) {
    const std::string& path = arguments.text("--output");
    if (const std::optional<TraceFormat> format = traceFormatFor(extensionOfPath(path)))
        runAndTrace(request, arguments, *format, path);
    else
        exportLesson(request, arguments, path);
    return ExitStatus::Done;
}

} // namespace sortscope
