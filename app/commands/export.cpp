#include "app/commands/data_export.h"
#include "core/files/output/file.h"
#include "core/files/output/program_source.h"
#include "core/recorded/play/program_run.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/engine/listing.h"
#include "ui/export/slides.h"

#include <QRegularExpression>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

QSize readPictureSize(const Arguments& arguments, const PictureFormatInfo& format) {
    if (!arguments.has("--size"))
        return format.format == PictureFormat::Gif ? QSize(1280, 720) : PictureRequest().size;
    static const QRegularExpression pattern(QStringLiteral("^(\\d{1,9})[xX×](\\d{1,9})$"));
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(arguments.text("--size")));
    if (!match.hasMatch())
        throw InputError("--size takes a width and a height such as 1920x1080, not '" + arguments.text("--size") + "'");
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

Range readZoom(const Arguments& arguments, const Outline& outline) {
    const std::string_view text = arguments.text("--range");
    const std::size_t dash = text.find('-', 1);
    if (dash == std::string_view::npos)
        throw InputError("--range takes the first and the last index, such as 0-63, not '" + std::string(text) + "'");
    const auto first = static_cast<u32>(parseCount(text.substr(0, dash), "--range", 0, greater(outline.length, 1) - 1));
    return {first, static_cast<u32>(parseCount(text.substr(dash + 1), "--range", first, maxElements)) + 1};
}

double readSeconds(const Arguments& arguments) {
    bool isNumber = false;
    const double seconds = QString::fromStdString(arguments.text("--seconds")).toDouble(&isNumber);
    if (!isNumber)
        throw InputError("--seconds takes a number, not '" + arguments.text("--seconds") + "'");
    return seconds;
}

/// --step, --tick and --event count from 1, as the captions do.
Cursor readCursor(const Arguments& arguments, Run& run, Range zoom) {
    if (!arguments.has("--pass") || !arguments.has("--step"))
        throw InputError("--step needs --pass, and --tick or --event needs both");
    if (arguments.has("--tick") && arguments.has("--event"))
        throw InputError("give --tick for all threads or --event for one, not both");
    Cursor cursor{readPasses(arguments, *run.outline()).begin};
    const Frame frame = run.frame(cursor.pass, {.range = zoom, .maxElements = 256});
    if (frame.steps.empty())
        throw InputError(cursor.pass == 0 ? "pass 0 is the input, and has no steps"
                                          : "--step needs a --range of at most 256 keys that the pass works on");
    const auto step = static_cast<u32>(arguments.number("--step", 1, frame.steps.size()) - 1);
    cursor.step = step;
    const Step& chosen = frame.steps[step];
    if (chosen.ticks.empty() && (arguments.has("--tick") || arguments.has("--event")))
        throw InputError(fmt::format("no thread in view does anything in step {}", step + 1));
    if (arguments.has("--event"))
        cursor.event = static_cast<u32>(arguments.number("--event", 1, chosen.events.size()) - 1);
    if (arguments.has("--tick"))
        cursor.tick = static_cast<u32>(arguments.number("--tick", 1, chosen.ticks.back() + 1) - 1);
    return cursor;
}

ViewState readLook(const Arguments& arguments) {
    const std::string& beat = arguments.text("--beat");
    return {.phase = beat == "pairs"      ? pairsShownPhase
                     : beat == "verdicts" ? verdictsShownPhase
                                          : 1,
            .theme = themeCalled(arguments.text("--theme")),
            .showCaption = !arguments.has("--no-caption"),
            .showLegend = !arguments.has("--no-legend"),
            .warpSize = static_cast<u32>(arguments.number("--warp")),
            .showTuned = arguments.has("--tuned")};
}

void readPlace(const Arguments& arguments, Run& run, PictureRequest& pictures) {
    const Outline& outline = *run.outline();
    if (arguments.has("--pass") || arguments.has("--passes"))
        pictures.passes = readPasses(arguments, outline);
    if (arguments.has("--range"))
        pictures.range = readZoom(arguments, outline);
    if (arguments.has("--follow"))
        pictures.selected = static_cast<u32>(arguments.number("--follow", 0, greater(outline.n, 1) - 1));
    if (arguments.has("--step") || arguments.has("--tick") || arguments.has("--event"))
        pictures.cursor = readCursor(arguments, run, pictures.range);
}

/// What the options leave open comes from the lesson.
void takeScene(const Arguments& arguments, const LessonScene& scene, const Outline& outline, PictureRequest& pictures) {
    if (scene.zoom.begin < outline.length)
        pictures.range = scene.zoom;
    pictures.selected = scene.followed.value_or(none);
    pictures.look.showTuned |= scene.showsTuned;
    if (scene.warpSize && !arguments.has("--warp"))
        pictures.look.warpSize = *scene.warpSize;
}

/// The array view stays where the lesson's cannot show what was asked for, such as steps in the passes view.
void takeView(const LessonScene& scene, Runs runs, PictureRequest& pictures) {
    const std::string name = scene.view.empty() && !scene.views.empty() ? scene.views.front() : scene.view;
    if (name.empty())
        return;
    const std::array<const Outline*, 2> outlines = {runs.front()->outline().get(), runs.back()->outline().get()};
    checkPictureRequest(std::span(outlines).first(runs.size()), pictures);
    try {
        PictureRequest trial = pictures;
        trial.view = parseView(name);
        checkPictureRequest(std::span(outlines).first(1), trial);
        pictures.view = trial.view;
    } catch (const InputError&) {
        tell(fmt::format("the lesson's view, {}, cannot show this, so it is the array view", quoteToken(name)));
    }
}

/// Scenes are drawn as they are presented, unless an option asks for a view or a place of its own.
bool wantsSlides(const Arguments& arguments, const Lesson& lesson) {
    return (lesson.isLecture() || arguments.has("--scene")) &&
           std::ranges::none_of(std::array{"--view", "--pass", "--passes", "--grain", "--step", "--tick", "--event",
                                           "--range", "--follow", "--warp", "--tuned"},
                                [&](const char* name) { return arguments.has(name); });
}

/// A picture may need the counts of every pass, which take the CPU many times as long as the sort.
constexpr u32 mostKeysDrawnOnCpu = 1 << 16;

bool showsTimes(const LessonScene& scene) {
    return scene.view == "metrics" ||
           std::ranges::count(scene.views, "metrics") + std::ranges::count(scene.views, "totals") > 0;
}

void exportScenes(const Arguments& arguments, const RunRequest& request, const Lesson& lesson,
                  const PictureRequest& pictures) {
    const Range scenes = arguments.has("--scene") ? Range{lesson.shownScene, lesson.shownScene + 1}
                                                  : Range{0, static_cast<u32>(lesson.scenes.size())};
    const SlideRequest slides{pictures, lesson, scenes, request.jobBudget()};
    checkSlideRequest(slides);
    const bool needsGpu = std::ranges::any_of(
        std::span(lesson.scenes).subspan(scenes.begin, scenes.size()), [&](const LessonScene& scene) {
            const LessonRun& run = lesson.runs[scene.run];
            return run.keyCount() > mostKeysDrawnOnCpu || (showsTimes(scene) && !run.recorded);
        });
    onBackend(needsGpu ? request.backend : withoutTimes(request).backend, [&](const std::shared_ptr<Backend>& backend) {
        tellOfSeries(exportSlides(slides, backend, terminalProgress("exporting")));
    });
}

ExitStatus exportCommand(const Arguments& arguments) {
    const std::string& path = arguments.text("--output");
    PictureRequest pictures{.path = QString::fromStdString(path)};
    if (arguments.has("--view"))
        pictures.view = parseView(arguments.text("--view"));
    if (isDataExport(path))
        return exportData(readRunRequest(arguments), arguments);
    if (pictures.path.endsWith(".cu", Qt::CaseInsensitive)) {
        if (arguments.has("--tuned"))
            throw InputError("a .cu file holds the plain listing; --tuned is for a picture of --view source");
        const RunRequest request = readRunRequest(arguments);
        if (!request.playsRecording)
            writeFile(path, listingProgram(request.spec));
        else if (const auto paths = saveProgramSource(request.recording->program->report, path); paths.size() > 1)
            tell(fmt::format("wrote {}", fmt::join(paths, ", ")));
        return ExitStatus::Done;
    }
    const PictureFormatInfo* format = pictureFormatOf(pictures.path);
    if (!format)
        throw InputError("cannot tell a format from the name '" + path +
                         "'; end it in .png, .svg, .pdf, .gif, .mp4, .html or .tex "
                         "for pictures, .txt, .csv, .json, .md or .npy for data, .cu for a CUDA program, "
                         "or .sortscope for a lesson");
    pictures.steps = arguments.text("--grain") == "step";
    pictures.size = readPictureSize(arguments, *format);
    pictures.look = readLook(arguments);
    pictures.handout = arguments.has("--handout");
    pictures.seconds = readSeconds(arguments);

    const RunRequest request = readRunRequest(arguments);
    if (request.lesson && wantsSlides(arguments, *request.lesson)) {
        exportScenes(arguments, request, *request.lesson, pictures);
        return ExitStatus::Done;
    }
    if (request.lesson) {
        pictures.notes = request.lesson->notesByPass(request.lesson->scene().run);
        pictures.recorded = request.lesson->run().recorded;
    }
    // Views look at the passes round the cursor, so the run keeps checkpoints.
    const bool isTimed = pictures.view == ViewKind::Metrics || (request.lesson && showsTimes(request.lesson->scene()));
    withRun(isTimed ? request : withoutTimes(request, mostKeysDrawnOnCpu), request.jobBudget(), [&](Run& run) {
        PictureRequest wanted = pictures;
        if (request.lesson)
            takeScene(arguments, request.lesson->scene(), *run.outline(), wanted);
        readPlace(arguments, run, wanted);
        std::vector<Run*> runs = {&run};
        std::unique_ptr<Run> rival;
        // Two runs have different steps.
        if (request.lesson && request.lesson->scene().comparison && !wanted.steps && !wanted.cursor) {
            rival = request.lesson->runs[*request.lesson->scene().comparison].opener().open(
                openCpuBackend(), request.jobBudget(), terminalProgress("starting"));
            runs.push_back(rival.get());
            wanted.recordedOfRival = request.lesson->runs[*request.lesson->scene().comparison].recorded;
        }
        if (request.lesson && !arguments.has("--view"))
            takeView(request.lesson->scene(), runs, wanted);
        if (rival && !viewApplies(wanted.view, *rival->outline()))
            runs.pop_back();
        tellOfSeries(exportPictures(runs, wanted, terminalProgress("exporting")));
    });
    return ExitStatus::Done;
}

std::vector<Option> exportOptions() {
    std::vector<Option> options = {
        {.names = "-o,--output",
         .value = "FILE",
         .help = "The extension picks the format; %03d in the name gives a picture for each pass or scene",
         .required = true},
        {"--view", "VIEW",
         "array (the default), cells, dots, passes, network, tasks, threads, schedule, metrics or source; a lesson "
         "brings its own"},
        {"--pass", "K", "Only this pass; pass 0 is the input"},
        {"--passes", "A-B", "Only these passes. By default all, where the file holds many, and else the last"},
        {"--step", "S", "One step of that pass, counted from 1"},
        {"--tick", "T", "One tick of that step, in which all threads act at once, counted from 1"},
        {"--event", "E", "One thread's event in that step, counted from 1"},
        {"--beat",
         "",
         "The stage that a still picture shows: pair, compare or move",
         {"pairs", "verdicts", "moves"},
         "moves"},
        {"--range", "A-B", "Zoom in to these indices"},
        {"--follow", "ORIGIN", "Mark the element that has this index in the input"},
        {"--size", "WxH", "In pixels: 1920x1080, or 1280x720 for a GIF"},
        {"--theme", "", "The colours", {"light", "dark", "print"}, "light"},
        {"--no-caption", "", "Leave out the title and the caption"},
        {"--no-legend", "", "Leave out the legend"},
        {"--warp", "", "The lanes of a warp in the threads and schedule views", {"4", "8", "32"}, "32"},
        {"--tuned", "", "In the source view, the tuned kernel instead of the plain listing"},
        {"--handout", "", "In a PDF, many pictures on an A4 sheet"},
        {"--seconds", "S", "In an animation, the time for each pass or step", {}, "1.5"}};
    std::ranges::move(dataOptions(), std::back_inserter(options));
    return options;
}

const bool exportAdded =
    addCommand({.name = "export",
                .help = "Write pictures, an animation, a web page, data, a CUDA program or a lesson",
                .takesRun = true,
                .needs = Needs::Painting,
                .options = exportOptions(),
                .run = exportCommand});

} // namespace
} // namespace sortscope
