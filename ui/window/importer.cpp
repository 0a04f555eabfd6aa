#include "ui/window/importer.h"

#include "ui/chrome/widgets.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/session/workspace.h"
#include "ui/window/run_editor.h"

#include <QFileDialog>
#include <QMimeData>

namespace sortscope {
namespace {

void verifyOn(const Lesson& lesson, const std::shared_ptr<Backend>& backend, const Progress& progress) {
    Run run(lesson.spec, backend, 0, progress);
    verifyLesson(lesson, run, progress);
}

} // namespace

void Importer::askForFile() {
    const QString path = QFileDialog::getOpenFileName(
        &window_, tr("Open data or a lesson"), folder_,
        tr("Data and lessons (*.%1 *.txt *.csv *.tsv *.json *.npy *.dat *.in);;All files (*)")
            .arg(qs(Lesson::extension)));
    if (path.isEmpty())
        return;
    folder_ = QFileInfo(path).path();
    openFile(path);
}

void Importer::openFile(const QString& path) {
    open([path] { return Source::file(path.toStdString()); }, path.startsWith(':') ? QString() : path);
}

bool Importer::canTake(const QMimeData& content) {
    return content.hasUrls() ? content.urls().size() == 1 && content.urls().front().isLocalFile() : content.hasText();
}

void Importer::take(const QMimeData& content, const std::string& name) {
    if (!canTake(content))
        workspace_.notify(tr("That is neither numbers nor a single file."));
    else if (content.hasUrls())
        openFile(content.urls().front().toLocalFile());
    else
        open([text = content.text(), name] { return Source::memory(text.toStdString(), name); }, {});
}

void Importer::startOnLesson(const Lesson& lesson, const QString& path) {
    editor_.adopt(lesson, path);
    const auto job = [this, lesson, edition = workspace_.notebook.edition()](
                         const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
        try {
            verifyOn(lesson, backend, progress);
            return {};
        } catch (const InputError& error) {
            return [this, edition, message = qs(error.what())] {
                if (workspace_.notebook.edition() == edition)
                    workspace_.notebook.dropRecording();
                workspace_.notify(message, Tone::Trouble);
            };
        }
    };
    workspace_.jobs.run(tr("Checking the lesson"), &window_, job);
}

void Importer::open(std::function<Source()> load, const QString& path) {
    const auto job = [this, load = std::move(load), path](const std::shared_ptr<Backend>& backend,
                                                          const Progress& progress) -> Worker::Reply {
        const Source source = load();
        if (isLesson(source)) {
            const Lesson lesson = readLesson(source);
            verifyOn(lesson, backend, progress);
            return [this, lesson, path] { editor_.adopt(lesson, path); };
        }
        if (const auto preview = previewTable(source))
            return [this, source, preview] { askHowToRead(source, preview, {}, {}); };
        return read(source, std::nullopt, {}, progress);
    };
    workspace_.jobs.run(tr("Reading"), &window_, job, Jobs::newInput);
}

std::function<void()> Importer::read(const Source& source, const std::optional<TablePreview>& preview,
                                     const ReadOptions& options, const Progress& progress) {
    try {
        auto keys = std::make_shared<const Dataset>(readKeys(source, options, progress));
        // A slip with the clipboard should not clear the stage.
        if (keys->size() == 0)
            throw source.error("there are no numbers in it");
        return [this, keys] { editor_.useKeys(keys); };
    } catch (const InputError& error) {
        // Where the command line would suggest an option, the window offers it.
        const QString problem = qs(error.what());
        if (!preview && !options.type && !problem.contains(" --"))
            throw;
        return [this, source, preview, options, problem] { askHowToRead(source, preview, options, problem); };
    }
}

void Importer::askHowToRead(const Source& source, const std::optional<TablePreview>& preview, const ReadOptions& tried,
                            const QString& problem) {
    ImportDialog dialog(&window_, qs(source.name()), preview, tried, problem);
    if (dialog.exec() != QDialog::Accepted)
        return;
    workspace_.jobs.run(
        tr("Reading"), &window_,
        [this, source, preview, options = dialog.options()](const auto&, const Progress& progress) {
            return read(source, preview, options, progress);
        },
        Jobs::newInput);
}

} // namespace sortscope
