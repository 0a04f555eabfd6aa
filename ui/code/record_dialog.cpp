#include "ui/code/record_dialog.h"

#include "core/files/lesson/save_recording.h"
#include "core/recorded/program/record_command.h"
#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProcess>
#include <QTimer>

#include <atomic>
#include <csignal>
#include <mutex>

namespace sortscope {
namespace {

constexpr std::size_t mostUnshownBytes = 1 << 16;

/// Between the dialog and its job.
struct RecordLink {
    std::mutex mutex;
    std::string output;
    std::atomic<int> signal = 0;
};

class RecordDialog : public QDialog {
public:
    RecordDialog(QWidget& window, Workspace& workspace, std::function<void(const QString&)> open)
        : QDialog(&window), workspace_(workspace), open_(std::move(open)) {
        setObjectName("recordDialog");
        setWindowTitle(tr("Record a program on the GPU"));
        command_->setPlaceholderText("python3 train.py");
        kernel_->setPlaceholderText(tr("Find the sort for me"));
        output_->setReadOnly(true);
        output_->setMaximumBlockCount(2000);
        output_->setPlaceholderText(tr("What the program prints appears here."));
        setRole(start_, "primary");
        start_->setDefault(true);
        QPushButton* browse = pushButton(tr("Choose…"), "chooseFolder", [this] {
            if (const QString chosen = QFileDialog::getExistingDirectory(this, {}, folder_->text()); !chosen.isEmpty())
                folder_->setText(chosen);
        });
        QWidget* folder = rowWidget({folder_, browse});
        folder->setFocusProxy(folder_);
        auto* form = new QFormLayout;
        form->addRow(tr("&Command"), command_);
        form->addRow(tr("In the &folder"), folder);
        form->addRow(tr("Save &as"), file_);
        form->addRow(tr("Only &kernels named"), kernel_);
        column(
            this,
            {paragraph(tr("The command runs as it is, with your rights. sortscope keeps the launches of its sort, with "
                          "their times and buffers."),
                       "hint"),
             output_, problem_,
             rowWidget({nullptr, pushButton(tr("Close"), "close", [this] { reject(); }), stop_, start_})},
            dialogMargins, 12)
            ->insertLayout(1, form);
        resizeOnScreen(*this, {620, 440});
        connect(&poll_, &QTimer::timeout, this, &RecordDialog::showOutput);
        connect(&workspace.jobs, &Jobs::changed, this, &RecordDialog::enableButtons, Qt::QueuedConnection);
        connect(command_, &QLineEdit::textChanged, this, &RecordDialog::enableButtons);
        enableButtons();
        attempt(requireRecorder);
    }

private:
    bool attempt(const std::function<void()>& work) {
        QString problem;
        try {
            work();
        } catch (const Error& error) {
            problem = error.what();
        }
        showProblem(problem);
        return problem.isEmpty();
    }

    void showProblem(const QString& text) {
        problem_->setText(capitalised(text));
        problem_->setHidden(text.isEmpty());
    }

    void enableButtons() {
        const bool isRunning = workspace_.jobs.of(this) != nullptr;
        start_->setEnabled(!isRunning && !QProcess::splitCommand(command_->text()).isEmpty());
        stop_->setEnabled(isRunning);
        if (!isRunning)
            poll_.stop();
    }

    void showOutput() {
        const std::scoped_lock lock(link_->mutex);
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(qs(std::exchange(link_->output, {})));
    }

    bool mayReplace(const QString& path) {
        QMessageBox question(QMessageBox::NoIcon, windowTitle(), tr("Replace %1?").arg(path),
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::No);
        return !QFile::exists(path) || question.exec() == QMessageBox::Yes;
    }

    void start() {
        RecordJob job{.folder = folder_->text().toStdString(), .kernel = kernel_->text().trimmed().toStdString()};
        for (const QString& word : QProcess::splitCommand(command_->text()))
            job.command.push_back(word.toStdString());
        const QString path = QDir(folder_->text()).absoluteFilePath(file_->text());
        const auto checkAll = [&] {
            requireRecorder();
            checkRecordingPath(path.toStdString(), job.command);
        };
        if (!attempt(checkAll) || !mayReplace(path))
            return;
        link_ = std::make_shared<RecordLink>();
        stops_ = 0;
        job.takeSignal = [link = link_] { return link->signal.exchange(0); };
        job.onOutput = [link = link_](std::string_view text) {
            const std::scoped_lock lock(link->mutex);
            link->output += text;
            link->output.erase(0, link->output.size() - std::min(link->output.size(), mostUnshownBytes));
        };
        const auto work = [this, job, path](const auto&, const Progress& progress) -> Worker::Reply {
            QString problem;
            try {
                saveRecording(RecordedCommand(job, progress).recording(), path.toStdString());
            } catch (const Error& error) {
                problem = error.what();
            }
            return [this, path, problem] {
                showOutput();
                showProblem(problem);
                setVisible(!problem.isEmpty());
                if (problem.isEmpty())
                    open_(path);
            };
        };
        output_->clear();
        poll_.start(200);
        workspace_.jobs.run(tr("Recording the program"), this, work);
        enableButtons();
    }

    Workspace& workspace_;
    std::function<void(const QString&)> open_;
    std::shared_ptr<RecordLink> link_;
    int stops_ = 0;
    QTimer poll_;
    QLineEdit* command_ = named(new QLineEdit, "command");
    QLineEdit* folder_ = named(new QLineEdit(QDir::currentPath()), "folder");
    QLineEdit* file_ = named(new QLineEdit("sort.sortscope"), "file");
    QLineEdit* kernel_ = named(new QLineEdit, "kernel");
    QPlainTextEdit* output_ = named(new QPlainTextEdit, "output", tr("What the program printed"));
    QLabel* problem_ = named(paragraph({}, "error"), "problem");
    QPushButton* start_ = pushButton(tr("&Record"), "record", [this] { start(); });
    /// As Ctrl+C would, and the second time by force.
    QPushButton* stop_ = pushButton(tr("&Stop, and keep the launches so far"), "stop",
                                    [this] { link_->signal = stops_++ == 0 ? SIGINT : SIGKILL; });
};

} // namespace

QDialog* makeRecordDialog(QWidget& window, Workspace& workspace, std::function<void(const QString& path)> open) {
    return new RecordDialog(window, workspace, std::move(open));
}

} // namespace sortscope
