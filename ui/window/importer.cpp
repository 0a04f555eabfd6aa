#include "ui/window/importer.h"

#include "core/recorded/program/sources.h"
#include "ui/chrome/widgets.h"
#include "ui/code/code_desk.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/session/workspace.h"
#include "ui/window/run_editor.h"

#include <QFileDialog>
#include <QMimeData>

#include <algorithm>

namespace sortscope {
namespace {

bool areProgram(const QStringList& paths) {
    std::vector<std::string> names;
    std::ranges::transform(paths, std::back_inserter(names), &QString::toStdString);
    return sortscope::areProgram(names);
}

/// One that is not on this machine is empty.
QStringList pathsIn(const QMimeData& content) {
    QStringList paths;
    for (const QUrl& url : content.urls())
        paths << url.toLocalFile();
    return paths;
}

} // namespace

Importer::Importer(QWidget& window, Workspace& workspace, RunEditor& editor, CodeDesk& code)
    : window_(window), workspace_(workspace), editor_(editor), code_(code) {
    QObject::connect(&workspace.session, &Session::metricsChanged, &checker_, [this] { checkLargeRuns(); });
    QObject::connect(&workspace, &Workspace::noticeOutdated, &checker_, [this] {
        if (checking_)
            std::exchange(checking_, nullptr)->cancelled = true;
    });
}

void Importer::askForFile() {
    const QStringList paths = QFileDialog::getOpenFileNames(
        &window_, tr("Open CUDA, data or a lesson"), folder_,
        tr("CUDA, data and lessons (*.cu *.cuh *.cpp *.c *.h *.%1 *.txt *.csv *.tsv *.json *.jsonl *.md *.npy *.dat "
           "*.in);;All files (*)")
            .arg(qs(Lesson::extension)));
    if (paths.isEmpty())
        return;
    folder_ = QFileInfo(paths.front()).path();
    openFiles(paths);
}

void Importer::openFiles(const QStringList& paths) {
    if (areProgram(paths))
        code_.openFiles(paths);
    else if (paths.size() > 1)
        workspace_.notify(tr("Open one file at a time, or the source files of one program."));
    else
        open([path = paths.front()] { return RawInput::file(path.toStdString()); }, paths.front());
}

void Importer::openBuiltIn(const QString& path) {
    open([path] { return RawInput::builtIn(path.toStdString()); }, {});
}

bool Importer::canTake(const QMimeData& content) {
    const QStringList paths = pathsIn(content);
    return content.hasUrls() ? !paths.empty() && !paths.contains(QString()) && (paths.size() == 1 || areProgram(paths))
                             : content.hasText();
}

void Importer::take(const QMimeData& content, const std::string& name) {
    if (!canTake(content))
        workspace_.notify(tr("That is neither keys, nor a single file, nor the source files of a program."));
    else if (content.hasUrls())
        openFiles(pathsIn(content));
    else
        open([text = content.text(), name] { return RawInput::memory(text.toStdString(), name); }, {});
}

void Importer::startOnLesson(const Lesson& lesson, const QString& path) {
    editor_.adopt(lesson, path);
    const auto job = [this, lesson](const std::shared_ptr<Backend>& backend,
                                    const Progress& progress) -> Worker::Reply {
        for (u32 index = 0; index < lesson.runs.size(); ++index) {
            if (Worker::Reply complaint =
                    lesson.runs[index].awaitsCheck ? nullptr : check(lesson, index, backend, progress))
                return complaint;
        }
        return {};
    };
    workspace_.jobs.run(tr("Checking the lesson"), &window_, job);
}

Worker::Reply Importer::check(const Lesson& lesson, u32 index, const std::shared_ptr<Backend>& backend,
                              const Progress& progress) try {
    verifyRun(lesson, index, *lesson.runs[index].opener().open(backend, 0, progress), progress);
    return {};
} catch (const InputError& error) {
    return [this, run = lesson.runs[index], message = qs(error.what())] {
        workspace_.notebook.markChecked(run, false);
        workspace_.notify(message, Tone::Trouble);
    };
}

void Importer::checkLargeRuns() {
    const Lesson& lesson = workspace_.notebook.lesson();
    const std::optional<u32> shown = workspace_.notebook.shownRun();
    if (checking_ || !shown || !workspace_.session.isMeasured() || workspace_.session.isOpening())
        return;
    const u32 other = shown == lesson.scene().run ? lesson.scene().comparison.value_or(*shown) : *shown;
    const u32 index = lesson.runs[*shown].awaitsCheck ? *shown : other;
    if (!lesson.runs[index].awaitsCheck)
        return;
    checking_ = checker_.post([this, lesson, index](const Progress& progress) -> Worker::Reply {
        return [this, run = lesson.runs[index], complaint = check(lesson, index, openCpuBackend(), progress)] {
            checking_.reset();
            if (complaint)
                complaint();
            else
                workspace_.notebook.markChecked(run, true);
            checkLargeRuns();
        };
    });
}

void Importer::open(Loader load, const QString& path) {
    const auto job = [this, load = std::move(load), path](const std::shared_ptr<Backend>& backend,
                                                          const Progress& progress) -> Worker::Reply {
        const RawInput source = load();
        if (isLesson(source)) {
            const Lesson lesson = readLesson(source);
            verifyLesson(lesson, backend, progress);
            return [this, lesson, path] { editor_.adopt(lesson, path); };
        }
        return read(load, source, {}, std::nullopt, progress);
    };
    workspace_.jobs.run(tr("Reading"), &window_, job, Jobs::newInput);
}

std::function<void()> Importer::read(const Loader& load, const RawInput& source, ReadOptions options,
                                     const std::optional<TablePreview>& seen, const Progress& progress) {
    const std::optional<TablePreview> preview = previewTable(source, options);
    // After an edit that changes the header, a column's number may mean another column.
    const auto name = &TablePreview::Column::name;
    if (preview && seen && !std::ranges::equal(preview->columns, seen->columns, {}, name, name))
        options.column = options.labelColumn = "";
    const bool choosing = preview && options.column.empty();
    ImportQuestion question{qs(source.name()), preview, options};
    QString report;
    options.notify = [&](std::string_view message) { report = qs(message); };
    options.mostKeys = choosing ? 1 : none;
    try {
        auto keys = std::make_shared<const Dataset>(readKeys(source, options, progress));
        // A slip with the clipboard should not clear the stage.
        if (keys->size() == 0)
            throw source.error("there are no keys in it");
        if (!choosing) {
            return [this, keys, report] {
                editor_.useKeys(keys);
                if (workspace_.session.spec().data == keys)
                    workspace_.notify(report);
            };
        }
    } catch (const AmbiguousInput& error) {
        // The preview offers the columns, all of them.
        question.readings = error.readings;
        if (std::erase_if(question.readings,
                          [&](const Reading& each) { return preview && each.option == "--column"; }) == 0)
            question.preview.reset();
        question.problem = question.readings.empty() ? QString() : qs(error.doubt);
    } catch (const InputError& error) {
        if (!preview && !options.type)
            throw;
        question.problem = choosing ? QString() : qs(error.what());
    }
    return [this, load, question] { ask(load, question); };
}

void Importer::ask(const Loader& load, const ImportQuestion& question) {
    const std::optional<ReadOptions> options = askHowToRead(&window_, question);
    if (!options)
        return;
    const auto job = [this, load, options, seen = question.preview](const auto&, const Progress& progress) {
        return read(load, load(), *options, seen, progress);
    };
    workspace_.jobs.run(tr("Reading"), &window_, job, Jobs::newInput);
}

} // namespace sortscope
