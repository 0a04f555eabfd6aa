#include "ui/window/lesson_saver.h"

#include "ui/chrome/widgets.h"
#include "ui/session/workspace.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>

namespace sortscope {

void LessonSaver::save() {
    if (workspace_.notebook.path().isEmpty())
        saveAs();
    else
        saveTo(workspace_.notebook.path());
}

void LessonSaver::saveAs() {
    if (!workspace_.session.outline())
        return;
    const QString extension = qs(Lesson::extension);
    QFileDialog dialog(&window_, tr("Save lesson"), {}, tr("Lessons (*.%1)").arg(extension));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    dialog.selectFile(workspace_.notebook.path().isEmpty() ? qs(workspace_.session.spec().algorithm) + '.' + extension
                                                           : workspace_.notebook.path());
    if (dialog.exec() == QDialog::Accepted)
        saveTo(dialog.selectedFiles().value(0));
}

void LessonSaver::saveTo(const QString& path) {
    const Notebook& notebook = workspace_.notebook;
    const Lesson draft{.title = notebook.title().empty() ? QFileInfo(path).completeBaseName().toStdString()
                                                         : notebook.title(),
                       .spec = workspace_.session.spec(),
                       .cursor = workspace_.session.isChangingRun() ? Cursor{} : workspace_.settledCursor(),
                       .view = std::string(viewInfo(workspace_.look->featuredView).name),
                       .notes = notebook.notes(),
                       .recorded = notebook.recorded()};
    const auto job = [this, draft, path, edition = notebook.edition()](const std::shared_ptr<Backend>& backend,
                                                                       const Progress& progress) {
        Lesson lesson = draft;
        // Editing notes on a laptop must not replace the times that a GPU recorded.
        if (!lesson.recorded ||
            (lesson.recorded->backend.kind == BackendKind::Cpu && describe(*backend).kind == BackendKind::Cuda)) {
            Run run(lesson.spec, backend, 0, progress);
            lesson.recorded = recordLesson(run, progress).recorded;
        }
        lesson.spec.settings = resolveSettings(lesson.spec);
        saveLesson(lesson, path.toStdString());
        return [this, lesson, path, edition] {
            if (workspace_.notebook.edition() == edition)
                workspace_.notebook.markSaved(lesson, path);
            workspace_.notify(tr("Saved %1").arg(QDir::toNativeSeparators(path)));
        };
    };
    workspace_.jobs.runAndWait(tr("Saving the lesson"), &window_, job);
}

bool LessonSaver::mayDropNotes() {
    if (!workspace_.notebook.hasUnsavedNotes())
        return true;
    QMessageBox question(QMessageBox::NoIcon, tr("Unsaved notes"), tr("Save the notes on this run as a lesson first?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.button(QMessageBox::Discard)->setText(tr("&Discard the notes"));
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    if (answer == QMessageBox::Save)
        save();
    return answer == QMessageBox::Discard || !workspace_.notebook.hasUnsavedNotes();
}

} // namespace sortscope
