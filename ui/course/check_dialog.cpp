#include "ui/course/check_dialog.h"

#include "core/course/check/report.h"
#include "core/course/check/thread_table.h"
#include "ui/chrome/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QShortcut>
#include <QSpinBox>

namespace sortscope {
namespace {

constexpr auto dumpPlaceholder = "Paste what your program printed, one row for each pass:\n"
                                 "input: 5 3 8 1\n"
                                 "k=2 j=1: 3 5 8 1";

void zoomToFault(const CheckResult& result, Workspace& workspace) {
    constexpr u32 widest = 64;
    const u32 length = result.outline->length;
    const bool zooms = result.fault && result.fault->index != none && length > 2 * widest;
    workspace.session.select(none);
    workspace.session.setRange(zooms ? windowAt(result.fault->index - widest / 2.0, widest, length) : Range{0, none});
}

} // namespace

bool showCheck(const CheckResult& result, Workspace& workspace, const LoadRun& load) {
    if (!load(*result.run, result.fault ? result.fault->row : 0))
        return false;
    zoomToFault(result, workspace);
    return true;
}

void showCheck(const CheckedRecording& checked, Workspace& workspace) {
    if (checked.rows) {
        const RunSpec& spec = checked.rows->result.outline->spec;
        workspace.session.compareWith(
            Contender{spec.algorithm, spec.settings, std::make_shared<const RunOpener>(builtInRun(spec))});
        zoomToFault(checked.rows->result, workspace);
    }
    if (workspace.session.isOpening())
        workspace.player.resume({checked.faultyPass});
    else
        workspace.player.seek(checked.faultyPass);
}

CheckDialog::CheckDialog(QWidget* parent, Workspace& workspace, LoadRun load)
    : QDialog(parent), workspace_(workspace), load_(std::move(load)) {
    setWindowTitle("Check my kernel");
    text_ = named(new QPlainTextEdit, "dump", "What your program printed");
    text_->setFont(sceneFont(Face::Mono, 13));
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setTabChangesFocus(true);
    connect(text_, &QPlainTextEdit::textChanged, this, [this] {
        path_.clear();
        showPlaceholder();
    });

    headline_ = named(paragraph({}, "heading"), "headline");
    details_ = named(paragraph(), "details");
    column(this, {makeChoices(), text_, headline_, details_, makeButtons()}, dialogMargins, 10)
        ->setStretchFactor(text_, 1);

    connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, this, &CheckDialog::check);
    showResult(nullptr, {});
    text_->setFocus();
    resizeOnScreen(*this, {900, 460});
}

QWidget* CheckDialog::makeChoices() {
    algorithm_ = new QComboBox;
    algorithm_->setAccessibleName("Algorithm");
    for (const AlgorithmInfo& algorithm : algorithms())
        algorithm_->addItem(qs(algorithm.title), qs(algorithm.name));
    descending_ = new QCheckBox("&Descending");
    input_ = new QComboBox;
    input_->setAccessibleName("Input");
    input_->addItems({"The first row is the input", "The window's keys are the input"});
    blockSize_ = new QSpinBox;
    blockSize_->setAccessibleName("Your threads per block");
    blockSize_->setRange(0, 1024);
    blockSize_->setSuffix(" threads a block");
    blockSize_->setSpecialValueText("Blocks as in the window");

    auto* open = pushButton("&Open a dump\u2026", "open", [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a dump", path_); !path.isEmpty())
            openFile(path);
    });
    auto* check = pushButton("&Check", "check", [this] { this->check(); });
    setRole(check, "primary");
    check->setToolTip("Ctrl+Return");
    return rowWidget({algorithm_, descending_, input_, blockSize_, nullptr, open, check}, {}, 10);
}

QWidget* CheckDialog::makeButtons() {
    showButton_ = pushButton("&Show it beside the reference", "show", [this] { showInWindow(); });
    auto* table = pushButton("Export the &thread table\u2026", "table", [this] {
        const QString path =
            QFileDialog::getSaveFileName(this, "Export the thread table", "threads.csv", "CSV (*.csv)");
        if (!path.isEmpty())
            saveThreadTable(path);
    });
    return rowWidget({showButton_, table, nullptr, pushButton("Close", "close", [this] { close(); })}, {}, 10);
}

void CheckDialog::showEvent(QShowEvent* event) {
    if (path_.isEmpty())
        showPlaceholder();
    if (checkedProgram_ && checkedProgram_->program != workspace_.session.run().program)
        showResult(nullptr, {});
    if (!checked_ && !checkedProgram_ && !event->spontaneous()) {
        algorithm_->setCurrentIndex(algorithm_->findData(qs(workspace_.session.outline()->spec.algorithm)));
        descending_->setChecked(workspace_.session.outline()->spec.descending);
    }
    QDialog::showEvent(event);
}

RunSpec CheckDialog::chosenSpec() const {
    RunSpec spec = workspace_.session.outline()->spec;
    // The window's settings and network are those of its own algorithm.
    if (const std::string name = algorithm_->currentData().toString().toStdString(); name != spec.algorithm)
        spec = {.data = spec.data, .algorithm = name};
    spec.descending = descending_->isChecked();
    return spec;
}

void CheckDialog::openFile(const QString& path) {
    text_->clear();
    path_ = path;
    text_->setPlaceholderText(QString("%1\nCheck reads the file again. Paste here to check text instead.").arg(path));
    check();
}

void CheckDialog::showPlaceholder() {
    text_->setPlaceholderText(workspace_.session.run().program
                                  ? "Press Check to check the program on screen, or paste a dump to check that."
                                  : dumpPlaceholder);
}

void CheckDialog::checkProgram() {
    const RunOpener recording = workspace_.session.run();
    const auto job = [this, recording, spec = chosenSpec()](const std::shared_ptr<Backend>& backend,
                                                            const Progress& progress) -> Worker::Reply {
        try {
            const bool isGuess = spec.algorithm == recording.spec.algorithm;
            return [this, checked = std::make_shared<CheckedRecording>(
                              checkRecording(recording, spec, isGuess, backend, {}, progress))] {
                checked_.reset();
                checkedProgram_ = checked;
                showLines(qsEach(describeCheck(*checked)), !checked->passes(false));
            };
        } catch (const InputError& refusal) {
            return [this, error = capitalised(refusal.what())] { showResult(nullptr, error); };
        }
    };
    workspace_.jobs.run("Checking the program", this, job, "the dump");
}

void CheckDialog::check() {
    if (workspace_.session.run().program && path_.isEmpty() && text_->toPlainText().trimmed().isEmpty())
        return checkProgram();
    RunSpec spec = chosenSpec();
    if (input_->currentIndex() == 0)
        spec.data = nullptr;
    const CheckOptions options{.blockSize = static_cast<u32>(blockSize_->value()), .keepsRows = true};
    const auto job = [this, spec, options, path = path_.toStdString(), text = text_->toPlainText().toStdString()](
                         const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
        try {
            const RawInput source = path.empty() ? RawInput::memory(text, "the dump") : RawInput::file(path);
            return
                [this, checked = std::make_shared<CheckedDump>(checkDump(source, spec, backend, options, progress))] {
                    showResult(checked, {});
                };
        } catch (const InputError& refusal) {
            return [this, error = capitalised(refusal.what())] { showResult(nullptr, error); };
        }
    };
    workspace_.jobs.run("Checking the dump", this, job, "the dump");
}

void CheckDialog::showLines(QStringList lines, bool hasFault) {
    headline_->setText(lines.takeFirst());
    details_->setText(lines.join(' '));
    setRole(details_, "");
    showButton_->setEnabled(checked_ || checkedProgram_);
    setRole(showButton_, hasFault ? "primary" : "");
}

void CheckDialog::showResult(std::shared_ptr<const CheckedDump> checked, const QString& error) {
    checked_ = std::move(checked);
    checkedProgram_.reset();
    if (checked_)
        return showLines(qsEach(describeCheck(*checked_)), checked_->result.fault.has_value());
    if (error.isEmpty())
        showLines({"Find the first wrong pass",
                   "Print the array after each launch. Rows may have a prefix, a key may have a value, as "
                   "key:value, and passes may be left out. CSV and .npy files open too."},
                  false);
    else
        showLines({"This dump cannot be checked", error}, false);
    setRole(details_, error.isEmpty() ? "hint" : "error");
}

void CheckDialog::showInWindow() {
    if (checkedProgram_ && checkedProgram_->program != workspace_.session.run().program)
        return check();
    if (checkedProgram_)
        showCheck(*checkedProgram_, workspace_);
    if (checkedProgram_ || showCheck(checked_->result, workspace_, load_))
        close();
}

void CheckDialog::saveThreadTable(const QString& path) {
    workspace_.jobs.run("Writing the thread table", this,
                        [this, spec = checked_ ? checked_->result.outline->spec : chosenSpec(),
                         blockSize = static_cast<u32>(blockSize_->value()),
                         path](const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
                            BuiltInRun run(spec, backend, 0, progress);
                            OutputFile file(path.toStdString());
                            writeThreadTable(run, blockSize, file, progress);
                            file.commit();
                            return [this, path] { workspace_.notify("Saved " + path); };
                        });
}

} // namespace sortscope
