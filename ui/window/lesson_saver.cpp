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
    if (!canSave())
        return;
    const QString extension = qs(Lesson::extension);
    QFileDialog dialog(&window_, tr("Save lesson"), {}, tr("Lessons (*.%1)").arg(extension));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    const Outline& outline = *workspace_.session.outline();
    const QString name = workspace_.notebook.isLecture() ? tr("lecture")
                         : outline.program               ? QFileInfo(qs(outline.title)).completeBaseName()
                                                         : qs(outline.spec.algorithm);
    dialog.selectFile(workspace_.notebook.path().isEmpty() ? name + '.' + extension : workspace_.notebook.path());
    if (dialog.exec() == QDialog::Accepted)
        saveTo(dialog.selectedFiles().value(0));
}

bool LessonSaver::canSave() {
    return (workspace_.notebook.isLecture() && workspace_.session.outline()) || workspace_.requireLesson();
}

bool LessonSaver::mayLeaveOutRun() {
    if (!workspace_.notebook.isLecture() || workspace_.notebook.shownRun())
        return true;
    QMessageBox question(QMessageBox::NoIcon, tr("Save lesson"), tr("The run on screen is in no scene of this lesson."),
                         QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, &window_);
    question.button(QMessageBox::Yes)->setText(tr("&Add it as a scene"));
    question.button(QMessageBox::No)->setText(tr("&Save without it"));
    question.setDefaultButton(QMessageBox::Yes);
    const int answer = question.exec();
    if (answer == QMessageBox::Yes)
        addScene(workspace_);
    return answer == QMessageBox::No || workspace_.notebook.shownRun();
}

void LessonSaver::saveTo(const QString& path) {
    if (!canSave() || !mayLeaveOutRun())
        return;
    const Notebook& notebook = workspace_.notebook;
    // The user has agreed to replace any other file.
    LessonTarget target{path.toStdString(), Replacing::EvenAnInput};
    if (!notebook.path().isEmpty() && QFileInfo(path) == QFileInfo(notebook.path()))
        target.lastSeen = notebook.draft()->saved;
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
    const QString path = qs(target.path);
    Lesson sent = lessonToSave(workspace_);
    if (sent.title.empty())
        sent.title = QFileInfo(path).completeBaseName().toStdString();
    const bool lacksScreen = sent.isLecture() && !isSceneOnScreen(workspace_);
    const auto conflict = std::make_shared<QString>();
    const auto job = [=, this, draft = workspace_.notebook.draft()](const std::shared_ptr<Backend>& backend,
                                                                    const Progress& progress) -> Worker::Reply {
        try {
            return [=, this, saved = saveLesson(sent, backend, target, progress)] {
                workspace_.notebook.markSaved(*draft, sent, saved, path);
                QString message =
                    (holdSameWork(sent, saved) ? tr("Saved %1.")
                                               : tr("Saved %1. It had changed on disk, and those changes were kept."))
                        .arg(QDir::toNativeSeparators(path));
                if (lacksScreen)
                    message += tr(" What is on screen differs from scene %1, and was not saved: S adds it as a scene, "
                                  "and Shift+S updates that one.")
                                   .arg(sent.shownScene + 1);
                workspace_.notify(message);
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
    const bool isLecture = workspace_.notebook.isLecture();
    QMessageBox question(QMessageBox::NoIcon, isLecture ? tr("Unsaved scenes") : tr("Unsaved notes"),
                         isLecture ? tr("Save the changes to this lesson first?")
                                   : tr("Save the notes on this run as a lesson first?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.button(QMessageBox::Discard)->setText(isLecture ? tr("&Discard the changes") : tr("&Discard the notes"));
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    if (answer == QMessageBox::Save)
        save();
    return answer == QMessageBox::Discard || !workspace_.notebook.hasUnsavedNotes();
}

} // namespace sortscope
