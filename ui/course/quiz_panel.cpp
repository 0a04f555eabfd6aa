#include "ui/course/quiz_panel.h"

#include "core/course/quiz/conventions.h"
#include "core/keys/generate.h"
#include "ui/chrome/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QRandomGenerator>

namespace sortscope {

QuizPanel::QuizPanel(Workspace& workspace, LoadRun load) : workspace_(workspace), load_(std::move(load)) {
    title_ = paragraph({}, "heading");
    kinds_ = new QComboBox;
    kinds_->setAccessibleName("Kind of question");
    connect(kinds_, &QComboBox::activated, this, [this](int index) {
        const u32 pass = question_->pass;
        ask(&questions_[pass][static_cast<std::size_t>(index)]);
        workspace_.player.seek(pass - 1);
    });
    prompt_ = paragraph();
    pairs_ = new QWidget;
    (new QGridLayout(pairs_))->setContentsMargins({});
    form_ = paragraph({}, "hint");
    answer_ = new QLineEdit;
    answer_->setAccessibleName("Your answer");
    button_ = pushButton({}, "advance", [this] { advance(); });
    setRole(button_, "primary");
    verdict_ = named(paragraph({}, "heading"), "verdict");
    reason_ = named(paragraph(), "reason");
    score_ = named(paragraph({}, "hint"), "score");
    conventions_ = named(paragraph({}, "hint"), "conventions");

    QWidget* content = columnWidget(
        {title_, kinds_, prompt_, pairs_, form_, answer_, button_, verdict_, reason_, score_, nullptr, conventions_},
        {12, 8, 12, 12}, 10);
    QScrollArea* scroll = scrolling(content);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    column(this, {scroll});
    setMinimumWidth(320);

    connect(&workspace.session, &Session::opened, this, [this](bool isNew) {
        // Another backend or a comparison leaves the passes as they are, and with them the questions and the score.
        if (isNew)
            prepare();
    });
    connect(&workspace.player, &Player::moved, this, [this] {
        if (followedPass_ != none && followedPass_ != workspace_.mainPass() && !workspace_.session.isChangingRun())
            followCursor();
    });
    workspace.player.hideFuture(true);
    prepare();
}

QuizPanel::~QuizPanel() {
    workspace_.player.hideFuture(false);
}

/// Return reaches the panel from any of its controls.
void QuizPanel::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QWidget::keyPressEvent(event);
    else if (!event->isAutoRepeat())
        advance();
}

void QuizPanel::prepare() {
    outline_ = workspace_.session.outline();
    workspace_.jobs.cancelOf(this);
    followedPass_ = none;
    question_ = nullptr;
    questions_.clear();
    marks_.clear();
    score_->clear();
    conventions_->clear();
    if (!outline_->can.rerun)
        return showMessage("No quiz for this run", "The quiz is for the built-in sorts.", "Take a small example");
    conventions_->setText(conventionsText(nullptr));
    if (outline_->length > maxQuizCells)
        return showMessage("Too many keys", QString("The quiz is for up to %1 keys.").arg(maxQuizCells),
                           "Take a small example");

    showMessage("Preparing the questions\u2026", {}, {});
    workspace_.jobs.run("Preparing the quiz", this,
                        [this, outline = outline_, opener = workspace_.session.shownRuns().front(),
                         seed = QRandomGenerator::global()->generate64()](const std::shared_ptr<Backend>& backend,
                                                                          const Progress& progress) -> Worker::Reply {
                            const auto run = opener.open(backend, defaultMemoryBudget, progress);
                            std::map<u32, std::vector<Question>> questions;
                            for (u32 pass = 1; pass <= outline->lastPass(); ++pass)
                                for (const QuestionInfo& info : questionKinds)
                                    if (auto question = makeQuestion(*run, pass, info.kind, seed))
                                        questions[pass].push_back(std::move(*question));
                            return [this, questions] {
                                questions_ = questions;
                                followCursor();
                            };
                        });
}

void QuizPanel::followCursor() {
    const u32 pass = followedPass_ = workspace_.mainPass();
    // A mark stays while its pass plays.
    if (question_ && (pass + 1 == question_->pass || (marked_ && pass == question_->pass)))
        return;
    askAbout(pass + 1);
}

void QuizPanel::askAbout(u32 pass) {
    const auto found = questions_.find(pass);
    if (found == questions_.end()) {
        if (questions_.upper_bound(pass) == questions_.end())
            return showMessage("No pass is left", "Try other keys, or another algorithm.", "New keys");
        return showMessage(QString("Pass %1 moves no keys").arg(pass), qs(outline_->passes[pass].purpose) + '.',
                           "Next question");
    }
    kinds_->clear();
    for (const Question& question : found->second)
        kinds_->addItem(qs(questionInfo(question.kind).title));
    // The kinds take turns.
    const std::size_t turn = marks_.size() % found->second.size();
    kinds_->setCurrentIndex(static_cast<int>(turn));
    ask(&found->second[turn]);
}

void QuizPanel::showMessage(const QString& title, const QString& text, const QString& action) {
    question_ = nullptr;
    title_->setText(title);
    prompt_->setText(text);
    button_->setText(action);
    button_->setVisible(!action.isEmpty());
    for (QWidget* part : std::initializer_list<QWidget*>{kinds_, pairs_, form_, answer_, verdict_, reason_})
        part->hide();
}

void QuizPanel::ask(const Question* question) {
    // Someone who steps with the arrow keys keeps them.
    const bool hadFocus = std::exchange(justOpened_, false) || isAncestorOf(window()->focusWidget());
    showMessage(question->kind == QuestionKind::Launches
                    ? QString("Another input")
                    : QString("Pass %1: %2").arg(question->pass).arg(qs(outline_->passes[question->pass].label())),
                qs(question->prompt), "Check");
    conventions_->setText(conventionsText(question));
    question_ = question;
    marked_ = false;
    kinds_->setVisible(kinds_->count() > 1);
    if (question->kind == QuestionKind::Swaps) {
        showPairs();
        if (hadFocus)
            pairs_->findChild<QCheckBox*>()->setFocus();
        return;
    }
    form_->setText(qs(question->form) + ':');
    form_->show();
    // The next row is mostly quicker to get by editing this one.
    QStringList cells;
    if (question->kind == QuestionKind::NextRow)
        for (const u32 origin : question->before.values)
            cells.push_back(qs(cellText(*outline_, origin)));
    answer_->setText(cells.join(' '));
    answer_->setCursorPosition(0);
    answer_->setReadOnly(false);
    answer_->show();
    if (hadFocus)
        answer_->setFocus();
}

QString QuizPanel::conventionsText(const Question* question) const {
    const QStringList own = question ? qsEach(question->gpuRules) + qsEach(question->sortRules) : QStringList();
    return (own.empty() ? QString() : own.join(' ') + "\n\n") +
           (qsEach(generalConventions(*outline_)) + qsEach(rulesOfSort(*outline_))).join(' ');
}

void QuizPanel::showPairs() {
    prompt_->setText(qs("A comparator a:b compares the keys at the indices a and b, and sends the " +
                        question()->outline->spec.firstKey() + " to index a. Select those that swap."));
    qDeleteAll(pairs_->findChildren<QCheckBox*>());
    auto* grid = static_cast<QGridLayout*>(pairs_->layout());
    QWidget* previous = kinds_;
    for (int i = 0; const WirePair pair : question_->pairs) {
        auto* box = new QCheckBox(qs(pairText(pair)));
        grid->addWidget(box, i / 4, i % 4);
        setTabOrder(std::exchange(previous, box), box);
        ++i;
    }
    pairs_->setEnabled(true);
    pairs_->show();
}

void QuizPanel::submit() {
    QStringList ticked;
    for (const QCheckBox* box : pairs_->findChildren<QCheckBox*>())
        if (box->isChecked())
            ticked.push_back(box->text());
    reason_->show();
    Mark mark;
    try {
        mark = markAnswer(*question_,
                          (question_->kind == QuestionKind::Swaps ? ticked.join(' ') : answer_->text()).toStdString());
    } catch (const InputError& error) {
        setRole(reason_, "error");
        return reason_->setText(capitalised(error.what()) + '.');
    }
    marked_ = true;
    marks_.emplace(question_, mark.right);
    const auto right = std::count_if(marks_.begin(), marks_.end(), [](const auto& entry) { return entry.second; });
    score_->setText(QString("%1 of %2 right at the first try").arg(right).arg(marks_.size()));
    verdict_->setText(mark.right ? "Right" : "Not quite");
    verdict_->show();
    setRole(reason_, "");
    reason_->setText(qs(mark.explanation));
    answer_->setReadOnly(true);
    button_->setText("Next question");
    button_->setFocus();
    pairs_->setEnabled(false);
    workspace_.player.stepForward();
}

void QuizPanel::advance() {
    if (button_->isHidden())
        return;
    if (question_ && !marked_)
        return submit();
    const auto next = questions_.upper_bound(question_ ? question_->pass : workspace_.mainPass());
    if (next != questions_.end()) {
        askAbout(next->first);
        workspace_.player.seek(next->first - 1);
    } else if (question_) {
        askAbout(question_->pass + 1);
    } else {
        RunSpec spec = outline_->spec;
        const bool tooLong = outline_->length > maxQuizCells || outline_->n < 2;
        if (tooLong)
            spec = {.algorithm = spec.algorithm, .descending = spec.descending};
        spec.data = std::make_shared<Dataset>(generate("small", tooLong ? algorithmOf(*outline_).exampleN : outline_->n,
                                                       KeyType::Int32, QRandomGenerator::global()->generate()));
        load_(builtInRun(spec), 0);
    }
}

} // namespace sortscope
