#include "ui/window/lesson_saver.h"

#include "ui/session/lesson_scene.h"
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
    if (!workspace_.requireLesson())
        return;
    const QString extension = qs(Lesson::extension);
    QFileDialog dialog(&window_, tr("Save lesson"), {}, tr("Lessons (*.%1)").arg(extension));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    const Outline& outline = *workspace_.session.outline();
    const QString name = outline.program ? QFileInfo(qs(outline.title)).completeBaseName() : qs(outline.spec.algorithm);
    dialog.selectFile(workspace_.notebook.path().isEmpty() ? name + '.' + extension : workspace_.notebook.path());
    if (dialog.exec() == QDialog::Accepted)
        saveTo(dialog.selectedFiles().value(0));
}

void LessonSaver::saveTo(const QString& path) {
    if (!workspace_.requireLesson())
        return;
    const Notebook& notebook = workspace_.notebook;
    // The user has agreed to replace any other file.
    LessonTarget target{path.toStdString(), Replacing::EvenAnInput};
    if (!notebook.path().isEmpty() && QFileInfo(path) == QFileInfo(notebook.path()))
        target.lastSeenNotes = notebook.contents().savedNotes;
    const QString conflict = write(target);
    if (conflict.isEmpty())
        return;
    QMessageBox question(QMessageBox::NoIcon, tr("The file has changed"), conflict + '.',
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Save)->setText(tr("&Save under another name…"));
    question.button(QMessageBox::Discard)->setText(tr("&Replace the file"));
    question.setDefaultButton(QMessageBox::Save);
    if (const int answer = question.exec(); answer == QMessageBox::Save)
        saveAs();
    else if (answer == QMessageBox::Discard)
        write({target.path, target.replacing});
}

QString LessonSaver::write(const LessonTarget& target) {
    const Notebook& notebook = workspace_.notebook;
    const QString path = qs(target.path);
    Lesson draft = lessonOnScreen(workspace_);
    if (draft.title.empty())
        draft.title = QFileInfo(path).completeBaseName().toStdString();
    const auto conflict = std::make_shared<QString>();
    const auto job = [=, this, opener = workspace_.session.run(), edition = notebook.edition()](
                         const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
        try {
            const auto run = opener.open(backend, 0, progress);
            return [=, this, saved = saveLesson(draft, *run, target, progress)] {
                if (workspace_.notebook.edition() == edition)
                    workspace_.notebook.markSaved(saved, path, draft.run().notes);
                workspace_.notify((saved.run().notes != draft.run().notes
                                       ? tr("Saved %1. Its notes had changed on disk, and those changes were kept.")
                                   : saved.isLecture() ? tr("Saved %1. Its scenes are as they were.")
                                                       : tr("Saved %1"))
                                      .arg(QDir::toNativeSeparators(path)));
            };
        } catch (const LessonChanged& change) {
            return [conflict, message = qs(change.what())] { *conflict = message; };
        }
    };
    workspace_.jobs.runAndWait(tr("Saving the lesson"), &window_, job);
    return *conflict;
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
