#include "ui/dialogs/export_order.h"

#include "core/files/output/file.h"
#include "core/files/output/program_source.h"
#include "core/recorded/play/program_run.h"
#include "core/sorts/engine/listing.h"
#include "ui/chrome/widgets.h"
#include "ui/session/workspace.h"

#include <QTemporaryDir>

namespace sortscope {
namespace {

constexpr u32 mostPreviewedElements = 1 << 12;
constexpr u32 previewedPasses = 12;
constexpr qint64 previewedBytes = 1 << 17;
constexpr qsizetype previewedColumns = 200;

/// The preview is the start of a real export, so that the two cannot differ.
QString previewData(Run& run, DataRequest request, const Progress& progress) {
    const Outline& outline = *run.outline();
    Range& passes = request.options.passes;
    passes.end = lesser(passes.end, outline.lastPass() + 1);
    if (request.options.format == TraceFormat::Npy || outline.length > mostPreviewedElements)
        return QObject::tr("%1 of %2 each.").arg(counted(passes.size(), "row"), counted(outline.n, "key"));
    passes.end = lesser(passes.end, passes.begin + previewedPasses);
    const QTemporaryDir folder;
    request.path = folder.filePath("preview");
    saveTrace(run, request.options, request.path.toStdString(), progress);
    QFile file(request.path);
    QStringList lines = QString::fromUtf8(file.open(QIODevice::ReadOnly) ? file.read(previewedBytes) : "").split('\n');
    for (QString& line : lines)
        line.truncate(previewedColumns);
    return lines.join('\n');
}

} // namespace

ExportPreview previewExport(Runs runs, const ExportRequest& request, const Progress& progress) {
    if (const auto* data = std::get_if<DataRequest>(&request))
        return previewData(*runs.front(), *data, progress);
    if (const auto* slides = std::get_if<SlideRequest>(&request))
        return previewSlide(*slides, openCpuBackend(), progress);
    if (const Outline& outline = *runs.front()->outline(); std::holds_alternative<ProgramRequest>(request)) {
        const std::string source = !outline.program                 ? listingProgram(outline.spec)
                                   : outline.program->files.empty() ? ""
                                                                    : outline.program->files.front().text;
        return qs(source.substr(0, previewedBytes));
    }
    return previewPicture(runs, std::get<PictureRequest>(request), progress);
}

QString describeLesson(const Workspace& workspace) {
    if (const Lesson& lesson = workspace.notebook.lesson(); lesson.isLecture()) {
        QString text = QObject::tr("%1, with %2.\n")
                           .arg(counted(lesson.scenes.size(), "scene"), counted(lesson.runs.size(), "run"));
        for (u32 number = 0; const LessonScene& scene : lesson.scenes)
            text += QObject::tr("\nScene %1: %2").arg(grouped(++number), qs(lesson.noteOf(scene)));
        return text;
    }
    const Outline& outline = *workspace.session.outline();
    QString text = QObject::tr("%1 on %2, at pass %3,\nwith %4.\n")
                       .arg(qs(outline.title), qs(outline.data().name), grouped(workspace.mainPass()),
                            outline.program ? QObject::tr("its source and all that it did")
                                            : QObject::tr("its settings and the time of each pass"));
    for (const auto& [pass, note] : workspace.notebook.notes())
        text += QObject::tr("\nPass %1: %2").arg(grouped(pass), qs(note));
    return text;
}

void startExport(Workspace& workspace, const ExportRequest& request) {
    std::vector<RunOpener> openers = workspace.session.shownRuns();
    if (!std::holds_alternative<PictureRequest>(request))
        openers.resize(1);
    const auto job = [&workspace, openers, request, recorded = workspace.notebook.recorded()](
                         const std::shared_ptr<Backend>& backend, const Progress& progress) {
        const auto announce = [&workspace](const std::string& what) {
            return [&workspace, what] { workspace.notify(QObject::tr("Exported %1").arg(qs(what))); };
        };
        if (const auto* program = std::get_if<ProgramRequest>(&request)) {
            if (const auto& own = openers.front().program)
                saveProgramSource(own->report, program->path.toStdString());
            else
                writeFile(program->path.toStdString(), listingProgram(openers.front().spec));
            return announce(program->path.toStdString());
        }
        if (const auto* slides = std::get_if<SlideRequest>(&request))
            return announce(exportSlides(*slides, backend, progress).summary());
        std::vector<std::unique_ptr<Run>> runs;
        std::vector<Run*> pointers(openers.size());
        std::ranges::transform(openers, pointers.begin(), [&](const RunOpener& opener) {
            return runs.emplace_back(opener.open(backend, workspace.jobBudget / openers.size(), progress)).get();
        });
        Series series;
        if (const auto* data = std::get_if<DataRequest>(&request)) {
            DataRequest withTimes = *data;
            withTimes.options.recorded = recorded ? &*recorded : nullptr;
            series = saveTrace(*runs.front(), withTimes.options, data->path.toStdString(), progress);
        } else {
            series = exportPictures(pointers, std::get<PictureRequest>(request), progress);
        }
        return announce(series.summary());
    };
    workspace.jobs.run(QObject::tr("Exporting"), &workspace, job,
                       std::visit([](const auto& each) { return each.path; }, request));
}

} // namespace sortscope
