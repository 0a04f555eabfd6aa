#include "ui/course/network_lab.h"

#include "core/course/network/read.h"
#include "core/course/network/report.h"
#include "core/files/input/raw_input.h"
#include "core/files/output/file.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/best_networks.h"
#include "ui/chrome/widgets.h"
#include "ui/course/wire_editor.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QSettings>
#include <QSpinBox>

namespace sortscope {
namespace {

constexpr auto savedNetworkKey = "networkLab/network";
constexpr int proofBarSteps = 1000;
constexpr int proofPollMs = 100;

/// The window's own network if it runs one, or else the one that was last in the lab.
Network startingNetwork(const Workspace& workspace, const QString& settingsPath) {
    if (const auto& own = workspace.session.outline()->spec.network)
        return *own;
    try {
        return parseNetwork(
            QSettings(settingsPath, QSettings::IniFormat).value(savedNetworkKey).toString().toStdString());
    } catch (const InputError&) {
        return builtInNetworks()[1];
    }
}

} // namespace

class NetworkLab::Change : public QUndoCommand {
public:
    Change(NetworkLab& lab, Network after, bool typed)
        : lab_(lab), before_(lab.network_), after_(std::move(after)), typed_(typed) {}

    void undo() override { lab_.apply(before_, false); }
    void redo() override { lab_.apply(after_, std::exchange(typed_, false)); }

private:
    NetworkLab& lab_;
    Network before_;
    Network after_;
    bool typed_;
};

NetworkLab::NetworkLab(QWidget* parent, Workspace& workspace, LoadRun load, QString settingsPath)
    : QDialog(parent), workspace_(workspace), load_(std::move(load)), settingsPath_(std::move(settingsPath)) {
    setWindowTitle("Network lab");
    editor_ = new WireEditor(workspace.look);
    connect(editor_, &WireEditor::edited, this, [this](const std::vector<WirePair>& sequence) {
        attempt([&] { change(scheduleNetwork(network_.wires, sequence)); });
    });
    QScrollArea* scroll = scrolling(editor_);

    QWidget* tools = makeToolRow();
    auto* middle = new QWidget;
    row(middle, {scroll, makeSide()}, {}, 16)->setStretchFactor(scroll, 1);
    auto* hint =
        paragraph("Click two wires, or drag between them, to add a comparator; with Shift it points up. Click a "
                  "comparator to remove it. The arrow keys, Space and Delete do the same.",
                  "hint");
    column(this, {tools, middle, hint}, dialogMargins, 10)->setStretchFactor(middle, 1);
    connect(&poll_, &QTimer::timeout, this, &NetworkLab::showProgress);
    apply(startingNetwork(workspace, settingsPath_), false);
    editor_->setFocus();
    resizeOnScreen(*this, {1160, 660});
}

void NetworkLab::showEvent(QShowEvent* event) {
    if (!event->spontaneous() && !verdict_ && error_->isHidden() && !workspace_.jobs.of(this))
        verify();
    QDialog::showEvent(event);
}

void NetworkLab::hideEvent(QHideEvent* event) {
    // A lab that is only minimised goes on.
    if (!event->spontaneous() && !verdict_ && workspace_.jobs.of(this))
        stopVerifying();
    QDialog::hideEvent(event);
}

QWidget* NetworkLab::makeToolRow() {
    const auto tool = [this](QAction* action, QKeySequence::StandardKey keys) {
        action->setShortcuts(keys);
        addAction(action);
        return actionButton(action, true);
    };
    auto* open = new QAction("Open\u2026", this);
    connect(open, &QAction::triggered, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a network"); !path.isEmpty())
            openFile(path);
    });
    auto* paste = new QAction("Paste", this);
    connect(paste, &QAction::triggered, this, [this] { text_->setPlainText(QApplication::clipboard()->text()); });

    auto* starts = new QMenu(this);
    starts->addAction("No comparators", this, [this] { change({network_.wires, {}}); });
    for (const Network& network : builtInNetworks())
        starts->addAction(QString("The smallest known for %1 wires").arg(network.wires), this,
                          [this, &network] { change(network); });
    auto* exports = new QMenu(this);
    QMenu* copies = exports->addMenu("Copy as");
    for (const NetworkFormatInfo& info : networkFormats()) {
        copies->addAction(qs(info.title), this, [this, &info] {
            QApplication::clipboard()->setText(qs(writeNetwork(network_, info.format, oneBased_->isChecked())));
        });
        exports->addAction("Save as " + qs(info.title) + "\u2026", this, [this, &info] {
            const QString suggestion = QString("network%1.%2").arg(network_.wires).arg(qs(info.extension));
            if (const QString path = QFileDialog::getSaveFileName(this, "Export the network", suggestion);
                !path.isEmpty())
                exportFile(path, info.format);
        });
    }

    wires_ = new QSpinBox;
    wires_->setAccessibleName("Wires");
    wires_->setRange(1, Network::maxWires);
    wires_->setSuffix(" wires");
    wires_->setKeyboardTracking(false);
    connect(wires_, &QSpinBox::valueChanged, this, [this](int wires) { setWireCount(static_cast<u32>(wires)); });
    oneBased_ = new QCheckBox("Wires are numbered from &1");
    connect(oneBased_, &QCheckBox::toggled, this, [this] {
        if (textIsTyped_)
            readText();
        else
            apply(network_, false);
    });

    return rowWidget({menuButton("New", starts), tool(open, QKeySequence::Open), tool(paste, QKeySequence::Paste),
                      tool(history_.createUndoAction(this), QKeySequence::Undo),
                      tool(history_.createRedoAction(this), QKeySequence::Redo), wires_, oneBased_, nullptr,
                      menuButton("Export", exports)});
}

QWidget* NetworkLab::makeSide() {
    headline_ = named(paragraph({}, "heading"), "headline");
    facts_ = named(paragraph(), "facts");
    progress_ = new QProgressBar;
    progress_->setAccessibleName("Progress of the proof");
    cancel_ = pushButton("&Cancel", "cancel", [this] { stopVerifying(); });
    verifyButton_ = pushButton("&Verify", "verify", [this] { verify(); });
    play_ = pushButton({}, "play", [this] { playInWindow(); });
    setRole(play_, "primary");

    text_ = new QPlainTextEdit;
    text_->setAccessibleName("The network as text");
    text_->setFont(sceneFont(Face::Mono, 13));
    text_->setTabChangesFocus(true);
    connect(text_, &QPlainTextEdit::textChanged, this, &NetworkLab::readText);
    error_ = named(paragraph({}, "error"), "error");

    auto* side = new QWidget;
    side->setFixedWidth(340);
    column(side, {headline_, facts_, progress_, cancel_, verifyButton_, play_, text_, error_}, {}, 10)
        ->setStretchFactor(text_, 1);
    return side;
}

void NetworkLab::attempt(const std::function<void()>& work) {
    try {
        error_->hide();
        work();
    } catch (const Error& error) {
        error_->setText(capitalised(error.what()));
        error_->show();
    }
}

void NetworkLab::openFile(const QString& path) {
    attempt([&] {
        const RawInput source = RawInput::file(path.toStdString()).decoded();
        if (source.bytes().size() > maxNetworkBytes)
            throw source.error("this is too long for a network");
        text_->setPlainText(qs(source.bytes()));
    });
}

void NetworkLab::exportFile(const QString& path, NetworkFormat format) {
    attempt([&] {
        writeFile(path.toStdString(), writeNetwork(network_, format, oneBased_->isChecked()), Replacing::EvenAnInput);
    });
}

void NetworkLab::readText() {
    textIsTyped_ = true;
    attempt(
        [&] { change(parseNetwork(text_->toPlainText().toStdString(), {.oneBased = oneBased_->isChecked()}), true); });
    // The verdict on the last network that could be read must not pass for one on this text.
    if (!error_->isHidden()) {
        stopVerifying();
        headline_->setText("This text cannot be read");
        facts_->setText("The diagram shows the last network that was read.");
    }
}

void NetworkLab::change(Network network, bool typed) {
    if (network == network_)
        apply(network, typed);
    else
        history_.push(new Change(*this, std::move(network), typed));
}

void NetworkLab::setWireCount(u32 wires) {
    std::vector<WirePair> sequence = network_.comparators();
    std::erase_if(sequence, [&](WirePair pair) { return greater(pair.first, pair.last) >= wires; });
    change(scheduleNetwork(wires, sequence));
}

void NetworkLab::apply(const Network& network, bool typed) {
    network_ = network;
    textIsTyped_ = typed;
    const QSignalBlocker quietText(text_);
    const QSignalBlocker quietWires(wires_);
    if (!typed)
        text_->setPlainText(qs(writeNetwork(network_, NetworkFormat::Pairs, oneBased_->isChecked())));
    wires_->setValue(static_cast<int>(network_.wires));
    error_->hide();
    editor_->setNetwork(network_, oneBased_->isChecked());
    if (!settingsPath_.isEmpty())
        QSettings(settingsPath_, QSettings::IniFormat)
            .setValue(savedNetworkKey, qs(writeNetwork(network_, NetworkFormat::Pairs)));
    verify();
}

void NetworkLab::verify() {
    showVerdict(std::nullopt);
    headline_->setText("Verifying\u2026");
    progress_->setRange(0, 0);
    progress_->show();
    cancel_->show();
    verifyButton_->hide();
    poll_.start(proofPollMs);
    workspace_.jobs.cancelOf(this);
    workspace_.jobs.run("The proof", this, [this, network = network_](const auto&, const Progress& progress) {
        return [this, verdict = verifyNetwork(network, progress)] { showVerdict(verdict); };
    });
}

void NetworkLab::stopVerifying() {
    workspace_.jobs.cancelOf(this);
    showVerdict(std::nullopt);
}

void NetworkLab::showProgress() {
    const Jobs::Entry* proof = workspace_.jobs.of(this);
    // It has failed, or was cancelled from the main window.
    if (!proof)
        return showVerdict(std::nullopt);
    const double fraction = proof->state->fraction;
    progress_->setRange(0, fraction < 0 ? 0 : proofBarSteps);
    progress_->setValue(static_cast<int>(fraction * proofBarSteps));
}

void NetworkLab::showVerdict(const std::optional<Verdict>& verdict) {
    poll_.stop();
    verdict_ = verdict;
    QStringList lines = {"Not verified", QString("%1, %2.").arg(counted(network_.size(), "comparator"),
                                                                counted(network_.depth(), "layer"))};
    if (verdict) {
        editor_->setVerdict(*verdict);
        lines = qsEach(describeVerdict(network_, *verdict, oneBased_->isChecked()));
    }
    headline_->setText(lines.takeFirst());
    facts_->setText(lines.join('\n'));
    progress_->hide();
    cancel_->hide();
    verifyButton_->setVisible(!verdict && error_->isHidden());
    play_->setText(verdict && !verdict->sorts() ? "&Play the failing input" : "&Play random keys");
}

void NetworkLab::playInWindow() {
    Dataset data = generate("permutation", network_.wires);
    if (verdict_ && verdict_->counterexample)
        data = {std::vector<std::int32_t>(verdict_->counterexample->begin(), verdict_->counterexample->end()),
                {},
                "A failing input"};
    if (!load_(builtInRun(
                   {.data = std::make_shared<Dataset>(std::move(data)), .algorithm = "network", .network = network_}),
               0))
        return;
    workspace_.look.showView(ViewKind::Network);
    workspace_.player.setPlaying(true);
    close();
}

} // namespace sortscope
