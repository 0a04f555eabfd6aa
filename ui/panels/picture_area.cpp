#include "ui/panels/picture_area.h"

#include "core/model/caption.h"
#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/export/stage.h"
#include "ui/panels/canvas.h"
#include "ui/panels/compare_bar.h"
#include "ui/panels/note_editor.h"
#include "ui/panels/second_view.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>

namespace sortscope {

PictureArea::PictureArea(Workspace& workspace, const Actions& actions)
    : QSplitter(Qt::Vertical), workspace_(workspace),
      main_(named(new Canvas(workspace, Pane::Main), "main", tr("The array"))),
      rival_(named(new Canvas(workspace, Pane::Rival), "rival", tr("The second run"))),
      secondCanvas_(named(new Canvas(workspace, Pane::Second), "second", tr("Second view"))),
      compareBar_(makeCompareBar(workspace, actions)), second_(new QWidget), note_(new NoteEditor(workspace)),
      upper_(column(new QWidget, {compareBar_, note_}, {}, 0)),
      lower_(column(second_, {makeSecondView(workspace, actions, secondCanvas_)}, {}, 0)), sideBySide_(new QSplitter) {
    setObjectName("pictures");
    main_->setFocusPolicy(Qt::StrongFocus);

    upper_->insertLayout(1, row(nullptr, {main_, rival_}, {}, 1), 1);
    lower_->setStretch(0, 1);
    sideBySide_->addWidget(upper_->parentWidget());
    addWidget(sideBySide_);
    addWidget(second_);
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), sideBySide_}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setSizes({6000, 4000});

    connect(actions[Act::Note], &QAction::triggered, note_, &NoteEditor::edit);
    connect(&workspace.look, &Look::changed, this, &PictureArea::arrange);
    connect(&workspace.session, &Session::opened, this, &PictureArea::arrange);
    connect(&workspace.session, &Session::dataChanged, this, &PictureArea::describe);
    connect(&workspace.player, &Player::moved, this, &PictureArea::describe);
    for (QWidget* watched : std::initializer_list<QWidget*>{this, note_})
        filterEvents(watched, this, [this](QObject*, QEvent* event) {
            if (event->type() == QEvent::Resize || event->type() == QEvent::ShowToParent ||
                event->type() == QEvent::HideToParent)
                shareHeight();
            return false;
        });
    arrange();
}

Scene PictureArea::picture() const {
    if (sideBySide_->isHidden() && secondCanvas_->isVisible() && secondCanvas_->scene())
        return *secondCanvas_->scene();
    Scene picture = main_->scene() ? *main_->scene() : Scene{};
    if (const Scene* other = rival_->isVisible() ? rival_->scene() : nullptr) {
        picture.place(*other, {picture.size.width(), 0});
        picture.size.rwidth() += other->size.width();
    }
    return picture;
}

void PictureArea::showBeside(const QString& title, QWidget* panel) {
    if (beside_) {
        beside_->hide();
        beside_->deleteLater();
    }
    auto* frame = new QWidget;
    setRole(frame, "side");
    auto* close = new QAction(icon(Glyph::Close), tr("Close"), frame);
    close->setObjectName("closeBeside");
    close->setShortcut(QKeySequence::Close);
    frame->addAction(close);
    connect(close, &QAction::triggered, this, [this, frame] {
        frame->hide();
        frame->deleteLater();
        beside_.clear();
        main_->setFocus();
        arrange();
    });
    QBoxLayout* layout = column(frame, {panel}, {}, 0);
    layout->insertLayout(0, row(nullptr, {plainLabel(title, "heading"), nullptr, actionButton(close)}, {12, 6, 6, 0}));
    layout->setStretch(1, 1);
    sideBySide_->addWidget(beside_ = frame);
    QList<int> shares(sideBySide_->count(), 3500);
    shares.front() = 6500;
    sideBySide_->setSizes(shares);
    arrange();
}

bool PictureArea::isCrowded() const {
    return beside_ || workspace_.session.outline(Pane::Rival);
}

void PictureArea::arrange() {
    const bool comparing = workspace_.session.outline(Pane::Rival) != nullptr;
    const bool begins = comparing && rival_->isHidden();
    rival_->setVisible(comparing);
    compareBar_->setVisible(comparing);
    // A tool's panel needs the full height.
    second_->setVisible(workspace_.look->secondIsShown() && !beside_);
    const bool isAlone = workspace_.look->secondIsAlone() && !beside_;
    for (Canvas* canvas : {main_, rival_, secondCanvas_})
        canvas->setSecondAlone(isAlone);
    const bool isAtFoot = isAlone || (workspace_.look->presenting && !second_->isHidden());
    if (QBoxLayout* home = isAtFoot ? lower_ : upper_; home->indexOf(note_) < 0) {
        const bool isHidden = note_->isHidden();
        home->addWidget(note_);
        note_->setHidden(isHidden);
    }
    const bool hadFocus = main_->hasFocus();
    sideBySide_->setHidden(isAlone);
    // Otherwise the note would get the keys.
    if (hadFocus)
        main_->setFocus();
    shareHeight();
    emit crowdingChanged();
    if (begins)
        workspace_.look.change([](Preferences& look) { look.showTotals = true; });
}

void PictureArea::shareHeight() {
    if (!workspace_.look->presenting) {
        if (!stateInWindow_.isEmpty())
            restoreState(std::exchange(stateInWindow_, {}));
        return;
    }
    if (stateInWindow_.isEmpty())
        stateInWindow_ = saveState();
    const int upper = presentedUpperHeight(height() - (note_->isHidden() ? 0 : note_->maximumHeight()));
    setSizes({upper, height() - upper - handleWidth()});
}

void PictureArea::describe() {
    const auto& data = workspace_.session.data(Pane::Main);
    if (!workspace_.session.frameOf(workspace_.mainPass()))
        return;
    const Cursor cursor = workspace_.settledCursor();
    Caption caption = captionAt(*data->frame, cursor, data->metrics[cursor.pass].counts);
    if (workspace_.player.withholdsOutcome())
        caption.outcome.clear();
    const QString spoken = qs(caption.title + ". " + caption.sentence());
    if (spoken == main_->accessibleName())
        return;
    // Screen readers speak a new name of the widget that has the focus.
    main_->setAccessibleName(spoken);
    main_->setAccessibleDescription(noteOnScreen(workspace_));
}

} // namespace sortscope
