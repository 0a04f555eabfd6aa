#include "ui/course/check_dialog.h"

#include "core/check/report.h"
#include "core/check/thread_table.h"
#include "ui/chrome/widgets.h"
#include "ui/course/check_picture.h"
#include "ui/course/scene_widget.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>
#include <QSpinBox>

namespace sortscope {
namespace {

constexpr auto dumpPlaceholder = "Paste what your program printed, one row for each pass:\n"
                                 "input: 5 3 8 1\n"
                                 "k=2 j=1: 3 5 8 1";

} // namespace

CheckDialog::CheckDialog(QWidget* parent, Workspace& workspace, LoadRun load)
    : QDialog(parent), workspace_(workspace), load_(std::move(load)) {
    setWindowTitle("Check my kernel");
    text_ = new QPlainTextEdit;
    text_->setObjectName("dump");
    text_->setAccessibleName("What your program printed");
    text_->setPlaceholderText(dumpPlaceholder);
    text_->setFont(sceneFont(Face::Mono, 13));
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setTabChangesFocus(true);
    text_->setFixedHeight(104);
    connect(text_, &QPlainTextEdit::textChanged, this, [this] {
        path_.clear();
        text_->setPlaceholderText(dumpPlaceholder);
    });

    headline_ = paragraph({}, "heading");
    headline_->setObjectName("headline");
    details_ = paragraph();
    details_->setObjectName("details");
    picture_ = new SceneWidget([this](QSizeF size) {
        const Theme& colors = workspace_.look.colors();
        Scene scene = checked_ ? drawCheck(checked_->result.excerpt, scroll_->viewport()->size(), colors).scene
                               : Scene{.background = colors.background};
        scene.size = size;
        return scene;
    });
    picture_->setObjectName("runs");
    picture_->setAccessibleName("The reference and your kernel, pass by pass");
    scroll_ = new QScrollArea;
    scroll_->setWidget(picture_);
    scroll_->setWidgetResizable(true);
    scroll_->viewport()->installEventFilter(this);

    column(this, {makeChoices(), text_, headline_, details_, scroll_, makeButtons()}, dialogMargins, 10)
        ->setStretchFactor(scroll_, 1);
    connect(&workspace.look, &Look::themeChanged, picture_, qOverload<>(&QWidget::update));
    connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, this, &CheckDialog::check);
    showResult(nullptr, {});
    text_->setFocus();
    resizeOnScreen(*this, {1120, 700});
}

QWidget* CheckDialog::makeChoices() {
    algorithm_ = new QComboBox;
    algorithm_->setObjectName("algorithm");
    algorithm_->setAccessibleName("Algorithm");
    for (const AlgorithmInfo& algorithm : algorithms())
        algorithm_->addItem(qs(algorithm.title), qs(algorithm.name));
    descending_ = new QCheckBox("&Descending");
    input_ = new QComboBox;
    input_->setObjectName("input");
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
    auto* choices = new QWidget;
    row(choices, {algorithm_, descending_, input_, blockSize_, nullptr, open, check}, {}, 10);
    return choices;
}

QWidget* CheckDialog::makeButtons() {
    showButton_ = pushButton("&Show this pass in the window", "show", [this] { showInWindow(); });
    auto* table = pushButton("Export the &thread table\u2026", "table", [this] {
        if (const QString path =
                QFileDialog::getSaveFileName(this, "Export the thread table", "threads.csv", "CSV (*.csv)");
            !path.isEmpty())
            saveThreadTable(path);
    });
    auto* buttons = new QWidget;
    row(buttons, {showButton_, table, nullptr, pushButton("Close", "close", [this] { close(); })}, {}, 10);
    return buttons;
}

void CheckDialog::showEvent(QShowEvent* event) {
    if (!checked_ && !event->spontaneous()) {
        algorithm_->setCurrentIndex(algorithm_->findData(qs(workspace_.session.outline()->spec.algorithm)));
        descending_->setChecked(workspace_.session.outline()->spec.descending);
    }
    QDialog::showEvent(event);
}

bool CheckDialog::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize)
        fitPicture();
    return QDialog::eventFilter(watched, event);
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

void CheckDialog::check() {
    RunSpec spec = chosenSpec();
    if (input_->currentIndex() == 0)
        spec.data = nullptr;
    const CheckOptions options{.blockSize = static_cast<u32>(blockSize_->value())};
    workspace_.jobs.run("Checking the dump", this,
                        [this, spec, options, path = path_.toStdString(), text = text_->toPlainText().toStdString(),
                         number = ++latestCheck_](const std::shared_ptr<Backend>& backend,
                                                  const Progress& progress) -> std::function<void()> {
                            std::shared_ptr<const CheckedDump> checked;
                            QString error;
                            try {
                                const Source source =
                                    path.empty() ? Source::memory(text, "the dump") : Source::file(path);
                                checked =
                                    std::make_shared<CheckedDump>(checkDump(source, spec, backend, options, progress));
                            } catch (const InputError& refusal) {
                                error = capitalised(refusal.what());
                            }
                            return [this, checked, error, number] {
                                if (number == latestCheck_)
                                    showResult(checked, error);
                            };
                        });
}

void CheckDialog::showResult(std::shared_ptr<const CheckedDump> checked, const QString& error) {
    checked_ = std::move(checked);
    QStringList lines;
    for (const std::string& line : checked_ ? describeCheck(*checked_) : std::vector<std::string>())
        lines.push_back(qs(line));
    headline_->setText(checked_          ? lines.takeFirst()
                       : error.isEmpty() ? "Find the first wrong pass"
                                         : "This dump cannot be checked");
    details_->setText(checked_ ? lines.join(' ')
                      : error.isEmpty()
                          ? "Print the array after each launch. Rows may have a prefix, values may ride along as "
                            "key:value, and passes may be left out. CSV and .npy files open too."
                          : error);
    setRole(details_, checked_ ? "" : error.isEmpty() ? "hint" : "error");
    showButton_->setEnabled(checked_ != nullptr);
    layout()->activate();
    if (const QPointF fault = fitPicture().center(); !fault.isNull())
        scroll_->ensureVisible(qRound(fault.x()), qRound(fault.y()), 120, 90);
}

/// Returns where the fault is drawn.
QRectF CheckDialog::fitPicture() {
    CheckPicture drawn;
    if (checked_)
        drawn =
            drawCheck(checked_->result.excerpt, {double(scroll_->viewport()->width()), 0}, workspace_.look.colors());
    const QSize size = drawn.scene.size.toSize();
    picture_->setMinimumSize(size.width() > scroll_->viewport()->width() ? size.width() : 0,
                             std::max(size.height(), 0));
    picture_->resize(size.expandedTo(scroll_->viewport()->size()));
    picture_->update();
    return drawn.faultRect;
}

void CheckDialog::showInWindow() {
    const CheckResult& result = checked_->result;
    // The passes of another convention are not the run's.
    const bool atFault = result.fault && result.fault->pass != none && result.convention.empty();
    if (!load_(result.outline->spec, atFault ? result.fault->pass : 0))
        return;
    if (atFault && result.fault->origin != none)
        workspace_.session.select(result.fault->origin);
    close();
}

void CheckDialog::saveThreadTable(const QString& path) {
    workspace_.jobs.run(
        "Writing the thread table", this,
        [this, spec = checked_ ? checked_->result.outline->spec : chosenSpec(),
         blockSize = static_cast<u32>(blockSize_->value()),
         path](const std::shared_ptr<Backend>& backend, const Progress& progress) -> std::function<void()> {
            Run run(spec, backend, 0, progress);
            OutputFile file(path.toStdString());
            writeThreadTable(run, blockSize, file, progress);
            file.commit();
            return [this, path] { workspace_.notify("Saved " + path); };
        });
}

} // namespace sortscope
