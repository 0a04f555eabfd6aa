#include "ui/code/report_panel.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/widgets.h"
#include "ui/code/run_marks.h"
#include "ui/panels/counters.h"
#include "ui/panels/element_panel.h"

#include <QAction>
#include <QKeyEvent>
#include <QStackedWidget>
#include <QTabBar>

namespace sortscope {
namespace {

enum ReportTab { FindingsTab, OutputTab, CountersTab };

constexpr std::size_t mostCards = 100;
constexpr std::size_t shownOutputBytes = 40'000;
constexpr int outputPollMs = 200;

QString outputText(std::string_view output) {
    if (output.size() <= shownOutputBytes)
        return qs(output);
    return qs(output.substr(0, shownOutputBytes / 2)) +
           QObject::tr("\n\n[%1 bytes are left out here. `sortscope run` prints them all.]\n\n")
               .arg(grouped(output.size() - shownOutputBytes)) +
           qs(output.substr(output.size() - shownOutputBytes / 2));
}

QString placeText(const QString& file, u32 line, bool namesFile) {
    return line == 0   ? QString()
           : namesFile ? QObject::tr("%1, line %2").arg(file.section('/', -1), QString::number(line))
                       : QObject::tr("line %1").arg(line);
}

} // namespace

ReportPanel::ReportPanel(Workspace& workspace, const Actions& actions, ProgramRunner& runner, Seeker& seeker)
    : actions_(actions), runner_(runner), seeker_(seeker), tabs_(named(new QTabBar, "reportTabs", tr("Report"))),
      list_(named(scrolling(new QWidget), "findings", tr("Findings"))),
      output_(named(new QPlainTextEdit, "output", tr("What the program printed"))),
      notices_(named(paragraph({}, "hint"), "notices")) {
    setRole(this, "side");
    tabs_->setExpanding(false);
    tabs_->setFocusPolicy(Qt::TabFocus);
    for (const QString& title : {tr("Findings"), tr("Output"), tr("Counters")})
        tabs_->addTab(title);
    output_->setReadOnly(true);
    output_->setAcceptDrops(false);
    output_->setPlaceholderText(tr("The program printed nothing."));
    // Qt leaves these keys to the window where the text cannot be edited.
    filterEvents(output_, this, [](QObject*, QEvent* event) {
        const bool copies =
            event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy);
        if (copies)
            event->accept();
        return copies;
    });
    notices_->setContentsMargins(14, 4, 14, 6);
    auto* pages = new QStackedWidget;
    pages->addWidget(list_);
    pages->addWidget(output_);
    pages->addWidget(scrolling(
        columnWidget({makeCounters(workspace), makeElementPanel(workspace, actions), nullptr}, {14, 8, 14, 8}, 8)));
    column(this, {pages, notices_}, {}, 0)
        ->insertLayout(0, row(nullptr, {tabs_, nullptr, actionButton(actions[Act::CorrectKeys], true)}, {5, 2, 8, 0}));

    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(&runner, &ProgramRunner::changed, this, &ReportPanel::refresh);
    connect(&workspace.session, &Session::opened, this, &ReportPanel::refresh);
    connect(&seeker, &Seeker::findingChanged, this, &ReportPanel::markCard);
    connect(&seeker, &Seeker::findingVisited, this, [this] {
        tabs_->setCurrentIndex(FindingsTab);
        if (seeker_.finding() < findingCards_.size())
            list_->ensureVisible(0, findingCards_[seeker_.finding()]->y() + list_->height() / 2, 0,
                                 list_->height() / 2);
    });
    connect(&poll_, &QTimer::timeout, this, &ReportPanel::showOutput);
}

int ReportPanel::wantedHeight() const {
    const auto* card = list_->widget()->findChild<QFrame*>("card");
    if (card)
        card->ensurePolished();
    return std::max(card ? card->heightForWidth(parentWidget()->width() - 26) + 14 : 0, 100) +
           tabs_->sizeHint().height() + 2 +
           (notices_->isHidden() ? 0 : notices_->heightForWidth(parentWidget()->width()));
}

void ReportPanel::refresh() {
    const ProgramRecording* recording = runner_.shown();
    const auto findings = recording ? std::optional(recording->report.findings) : std::nullopt;
    hasReport_ = recording || !runner_.errors().empty();
    if (runner_.errors() != errors_ || findings != findings_) {
        errors_ = runner_.errors();
        findings_ = findings;
        fillList();
    }
    if (runner_.isRunning())
        poll_.start(outputPollMs);
    else
        poll_.stop();
    showOutput();
    if (const QString notices = recording ? qsEach(recording->report.notices).join('\n') : QString();
        notices != notices_->text()) {
        notices_->setText(notices);
        emit listChanged();
    }
    notices_->setHidden(notices_->text().isEmpty());
    tabs_->setTabEnabled(CountersTab, recording != nullptr);
}

void ReportPanel::fillList() {
    findingCards_.clear();
    // The click that led here may have come from one of the cards.
    QWidget* old = list_->takeWidget();
    old->deleteLater();
    list_->setWidget(columnWidget({}, {8, 6, 8, 6}));
    const ProgramRecording* recording = runner_.shown();
    for (const Diagnostic& error : std::span(errors_).first(std::min(errors_.size(), mostCards)))
        addCard(tr("Error"), placeText(qs(error.file), error.line, true), capitalised(qs(error.message)), true,
                [this, error] { emit errorChosen(error); });
    const std::size_t findings = errors_.empty() && recording ? recording->report.findings.size() : 0;
    for (u32 number = 0; number < std::min(findings, mostCards); ++number)
        addFinding(recording->report, number);
    auto& layout = static_cast<QBoxLayout&>(*list_->widget()->layout());
    if (layout.isEmpty() && errors_.empty() && findings == 0) {
        QLabel* clean = paragraph(recording ? tr("Nothing was found in this run: no race, no access out of bounds, "
                                                 "and no other fault.")
                                            : QString(),
                                  "hint");
        clean->setContentsMargins(6, 4, 6, 0);
        layout.addWidget(clean);
    }
    layout.addStretch(1);
    const std::size_t count = errors_.size() + findings;
    tabs_->setTabText(FindingsTab, (errors_.empty() ? tr("Findings") : tr("Errors")) +
                                       (count > 0 ? QString(" (%1)").arg(count) : ""));
    if (!errors_.empty() || (recording && recording->report.hasErrors()))
        tabs_->setCurrentIndex(FindingsTab);
    else if (count == 0 && tabs_->currentIndex() == FindingsTab)
        tabs_->setCurrentIndex(OutputTab);
    markCard();
    emit listChanged();
}

QWidget* ReportPanel::addCard(const QString& title, const QString& place, const QString& text, bool isError,
                              const std::function<void()>& clicked) {
    QLabel* message = named(plainLabel(text), "cardText");
    message->setWordWrap(true);
    QLabel* where = plainLabel(place, "hint");
    for (QLabel* label : {message, where})
        label->setMinimumWidth(1);
    auto* card = named(new QFrame, "card", title + ". " + text);
    QBoxLayout* heading = row(nullptr, {named(plainLabel(title, isError ? "error" : ""), "cardTitle"), where, nullptr});
    column(card, {message}, {10, 5, 6, 7}, 2)->insertLayout(0, heading);
    card->setCursor(Qt::PointingHandCursor);
    filterEvents(card, card, [clicked](QObject*, QEvent* event) {
        if (event->type() == QEvent::MouseButtonPress)
            clicked();
        return event->type() == QEvent::MouseButtonPress;
    });
    list_->widget()->layout()->addWidget(card);
    return card;
}

void ReportPanel::addFinding(const ProgramReport& report, u32 number) {
    const Finding& finding = report.findings[number];
    const SourceLine line = finding.witness.line;
    QString place =
        line.isKnown() ? placeText(qs(report.files[line.file].name), line.number, report.files.size() > 1) : QString();
    if (finding.count > 1 && finding.kind < FindingKind::LostKey)
        place += tr(", %1 times").arg(grouped(finding.count));
    const auto visit = [this, number] {
        window()->setFocus();
        seeker_.goToFinding(number);
    };
    QWidget* card = addCard(finding.isError ? titleOf(finding) : tr("Note: %1").arg(titleOf(finding).toLower()), place,
                            qs(finding.message), finding.isError, visit);
    QLayout& heading = *card->layout()->itemAt(0)->layout();
    auto* show = new QAction(tr("Show"), card);
    show->setObjectName("showFinding");
    show->setToolTip(tr("Go to that moment. F8 goes from one finding to the next."));
    onTrigger(show, visit);
    heading.addWidget(actionButton(show, true));
    if (finding.kind == FindingKind::RaceInBlock || finding.kind == FindingKind::RaceAcrossBlocks)
        heading.addWidget(actionButton(actions_[Act::CompareOrder], true));
    findingCards_.push_back(card);
}

void ReportPanel::markCard() {
    for (u32 number = 0; number < findingCards_.size(); ++number)
        setRole(findingCards_[number], number == seeker_.finding() ? "marked" : "");
}

void ReportPanel::showOutput() {
    const std::string live = runner_.liveOutput();
    const ProgramRecording* recording = runner_.shown();
    // A quick run must not make the last one's output flicker.
    const bool isLive = !live.empty() || runner_.wasStopped() || !recording;
    if (const QString text = outputText(isLive ? live : recording->report.output); text != output_->toPlainText())
        output_->setPlainText(text);
}

} // namespace sortscope
