#include "ui/panels/side_panels.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/canvas.h"
#include "ui/panels/counters.h"
#include "ui/panels/element_panel.h"
#include "ui/panels/pass_list.h"
#include "ui/panels/scene_list.h"
#include "ui/panels/settings_form.h"
#include "ui/session/workspace.h"

#include <QAction>
#include <QListWidget>
#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>

namespace sortscope {
namespace {

enum DetailTab { SourceTab, AlgorithmTab, LessonsTab };

QString factsAbout(const AlgorithmInfo& algorithm) {
    return QObject::tr("Work: %1\nDepth: %2\n%3\nUp to %4 keys")
        .arg(qs(algorithm.work), qs(algorithm.depth),
             algorithm.stable ? QObject::tr("Stable: equal keys keep their order") : QObject::tr("Not stable"),
             grouped(algorithm.maxN));
}

QWidget* descriptionPage(Session& session) {
    QLabel* title = paragraph({}, "heading");
    QLabel* summary = named(paragraph(), "summary");
    QLabel* facts = paragraph();
    QLabel* paper = paragraph({}, "hint");
    QWidget* text = columnWidget({title, summary, facts, paper, nullptr}, {14, 12, 14, 12}, 10);
    QObject::connect(&session, &Session::opened, text, [=, &session] {
        const Algorithm& algorithm = algorithmOf(*session.outline());
        const QString name = qs(algorithm.titleFor(session.outline()->spec));
        title->setText(session.outline()->program ? QObject::tr("A built-in sort to compare with: %1").arg(name)
                                                  : name);
        summary->setText(qs(algorithm.summary));
        facts->setText(factsAbout(algorithm));
        paper->setText(qs(algorithm.paper));
    });
    QScrollArea* page = scrolling(text);
    page->setFocusPolicy(Qt::TabFocus);
    page->setAccessibleName(QObject::tr("About this algorithm"));
    return page;
}

QWidget* lessonPage(const QMenu& lessons) {
    auto* list = named(new QListWidget, "lessonList", QObject::tr("Built-in lessons"));
    list->setFocusPolicy(Qt::TabFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setWordWrap(true);
    list->setResizeMode(QListView::Adjust);
    list->setTextElideMode(Qt::ElideNone);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const QAction* lesson : lessons.actions()) {
        auto* item = new QListWidgetItem(icon(Glyph::Lessons), lesson->iconText(), list);
        item->setToolTip(plainTip(item->text()));
    }
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
        QObject::connect(list, signal, &lessons,
                         [&lessons](const QModelIndex& index) { lessons.actions()[index.row()]->trigger(); });
    return list;
}

/// In a narrow panel the first button gives up its words, so that neither is cut off.
class SourceButtons : public QWidget {
public:
    explicit SourceButtons(const Actions& actions)
        : edit_(actionButton(actions[Act::EditKernel], true)), tuned_(actionButton(actions[Act::TunedKernel], true)) {
        row(this, {edit_, nullptr, tuned_}, {0, 2, 0, 0}, 0);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override {
        edit_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        if (edit_->sizeHint().width() + tuned_->sizeHint().width() > width())
            edit_->setToolButtonStyle(Qt::ToolButtonIconOnly);
    }

    QToolButton* edit_;
    QToolButton* tuned_;
};

} // namespace

QWidget* makePassPanel(Workspace& workspace, const Actions& actions,
                       const std::function<void(const Settings&)>& settingsEdited) {
    QLabel* heading = plainLabel(QObject::tr("Passes"), "section");
    heading->setContentsMargins(14, 10, 0, 4);
    auto* form = new SettingsForm;
    QWidget* settings = columnWidget({plainLabel(QObject::tr("Settings"), "section"), form}, {14, 10, 10, 12});
    QWidget* panel = new QWidget;
    QBoxLayout* layout =
        column(panel, {makeSceneList(workspace, actions), heading, new PassList(workspace), settings}, {}, 0);
    layout->setStretch(0, 3);
    layout->setStretch(2, 2);
    setRole(panel, "side");
    panel->setMinimumWidth(150);
    settings->hide();

    QObject::connect(form, &SettingsForm::edited, panel, settingsEdited);
    QObject::connect(&workspace.session, &Session::opened, panel, [&session = workspace.session, form, settings] {
        if (!session.outline()->program)
            form->present(session.spec());
        settings->setVisible(!session.outline()->settings.empty());
    });
    return panel;
}

QWidget* makeDetailPanel(Workspace& workspace, const Actions& actions) {
    auto* panel = new QWidget;
    setRole(panel, "side");
    panel->setMinimumWidth(270);
    auto* tabs = new QTabBar;
    tabs->setAccessibleName(QObject::tr("Kernel, algorithm or lessons"));
    tabs->setExpanding(false);
    tabs->setFocusPolicy(Qt::TabFocus);
    tabs->addTab(QObject::tr("Kernel source"));
    tabs->addTab(QObject::tr("Algorithm"));
    tabs->addTab(QObject::tr("Lessons"));
    auto* pages = new QStackedWidget;
    QWidget* listing = named(new Canvas(workspace, Pane::Listing), "listing", QObject::tr("Kernel source"));
    pages->addWidget(columnWidget({listing, new SourceButtons(actions)}, {}, 0));
    pages->addWidget(descriptionPage(workspace.session));
    pages->addWidget(lessonPage(*actions.menu(MenuId::Lessons)));
    QObject::connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);

    QObject::connect(&workspace.session, &Session::opened, panel, [tabs, &session = workspace.session] {
        tabs->setTabEnabled(SourceTab, viewApplies(ViewKind::Source, *session.outline()));
    });
    // The first screen offers the lessons. They make way for the kernel when one first runs, unless a tab was chosen.
    tabs->setCurrentIndex(LessonsTab);
    const auto makeWay = QObject::connect(&workspace.player, &Player::moved, panel, [tabs, &player = workspace.player] {
        if (player.cursor().pass > 0 && tabs->isTabEnabled(SourceTab))
            tabs->setCurrentIndex(SourceTab);
    });
    QObject::connect(tabs, &QTabBar::currentChanged, panel, [makeWay] { QObject::disconnect(makeWay); });
    QObject::connect(actions[Act::Describe], &QAction::triggered, panel, [panel, tabs, &look = workspace.look] {
        tabs->setCurrentIndex(panel->isVisible() && tabs->currentIndex() == AlgorithmTab ? SourceTab : AlgorithmTab);
        look.change([](Preferences& preferences) { preferences.showInspector = true; });
    });

    QWidget* figures =
        columnWidget({makeCounters(workspace), makeElementPanel(workspace, actions)}, {14, 10, 14, 8}, 8);
    figures->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    QBoxLayout* layout = column(panel, {pages, figures}, {}, 0);
    layout->insertLayout(0, row(nullptr, {tabs, nullptr}, {5, 2, 0, 0}));
    layout->setStretchFactor(pages, 1);
    return panel;
}

} // namespace sortscope
