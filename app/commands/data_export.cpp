#include "app/commands/data_export.h"

#include "core/files/output/trace.h"

#include <QFileInfo>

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
    withRun(request, 0, [&](Run& run) { traceRun(run, request, arguments, format, path); });
}

void saveRunAsLesson(Run& run, const RunRequest& request, const Arguments& arguments, const std::string& path) {
    if (arguments.has("--passes"))
        throw InputError("a lesson holds every pass; --pass sets the one that it opens at");
    const u32 pass = readPasses(arguments, *run.outline()).begin;
    const Outline& outline = *run.outline();
    Lesson lesson = request.lesson.value_or(Lesson{outline.title + ": " + outline.data().name, {{request.spec}}});
    if (lesson.isLecture() && (arguments.has("--pass") || arguments.has("--view")))
        throw InputError("this lesson opens at its first scene, which --pass and --view would change");
    if (request.backend == BackendChoice::Cuda)
        lesson.run().recorded.reset();
    if (arguments.has("--pass"))
        lesson.scene().cursor = {pass};
    if (arguments.has("--view")) {
        lesson.scene().view = arguments.text("--view");
        lesson.scene().views.clear();
    }
    // Only a lesson that goes back to its own file holds all that was read from there.
    std::error_code missing;
    const std::string& source = arguments.text(arguments.has("--lesson") ? "--lesson" : "--input");
    const LessonTarget target = request.lesson && std::filesystem::equivalent(source, path, missing)
                                    ? LessonTarget{path, Replacing::EvenAnInput, lesson.run().notes}
                                    : LessonTarget{path};
    saveLesson(lesson, run, target, terminalProgress("recording"));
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
        withRun(request, 0, [&](Run& run) { saveRunAsLesson(run, request, arguments, path); });
    return ExitStatus::Done;
}

} // namespace sortscope
