#include "ui/panels/side_panels.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/canvas.h"
#include "ui/panels/counters.h"
#include "ui/panels/element_panel.h"
#include "ui/panels/pass_list.h"
#include "ui/panels/settings_form.h"
#include "ui/session/workspace.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace sortscope {
namespace {

enum DetailTab { SourceTab, AlgorithmTab, LessonsTab };

QString factsAbout(const AlgorithmInfo& algorithm) {
    return DetailPanel::tr("Work: %1\nDepth: %2\n%3\nUp to %4 keys")
        .arg(qs(algorithm.work), qs(algorithm.depth),
             algorithm.stable ? DetailPanel::tr("Stable: equal keys keep their order") : DetailPanel::tr("Not stable"),
             grouped(algorithm.maxN));
}

QWidget* descriptionPage(Session& session) {
    QLabel* title = paragraph({}, "heading");
    QLabel* summary = paragraph();
    QLabel* facts = paragraph();
    QLabel* paper = paragraph({}, "hint");
    summary->setObjectName("summary");
    auto* text = new QWidget;
    column(text, {title, summary, facts, paper, nullptr}, {14, 12, 14, 12}, 10);
    QObject::connect(&session, &Session::opened, text, [=, &session] {
        const Algorithm& algorithm = algorithmOf(*session.outline());
        title->setText(qs(algorithm.titleFor(session.outline()->spec)));
        summary->setText(qs(algorithm.summary));
        facts->setText(factsAbout(algorithm));
        paper->setText(qs(algorithm.paper));
    });
    QScrollArea* page = scrolling(text);
    page->setFocusPolicy(Qt::TabFocus);
    page->setAccessibleName(DetailPanel::tr("About this algorithm"));
    return page;
}

QWidget* lessonPage(const QMenu& lessons) {
    auto* list = new QListWidget;
    list->setObjectName("lessonList");
    list->setAccessibleName(DetailPanel::tr("Built-in lessons"));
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

} // namespace

PassPanel::PassPanel(Workspace& workspace) {
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "side");
    setMinimumWidth(150);
    QLabel* heading = plainLabel(tr("Passes"), "section");
    heading->setContentsMargins(14, 10, 0, 4);
    auto* form = new SettingsForm;
    auto* settings = new QWidget;
    column(settings, {plainLabel(tr("Settings"), "section"), form}, {14, 10, 10, 12});
    column(this, {heading, new PassList(workspace), settings}, {}, 0);
    settings->hide();

    connect(form, &SettingsForm::edited, this, &PassPanel::settingsEdited);
    connect(&workspace.session, &Session::opened, this, [&session = workspace.session, form, settings] {
        form->present(session.spec());
        settings->setVisible(!session.outline()->settings.empty());
    });
}

DetailPanel::DetailPanel(Workspace& workspace, const Actions& actions) {
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "side");
    setMinimumWidth(270);
    auto* tabs = new QTabBar;
    tabs->setAccessibleName(tr("Kernel, algorithm or lessons"));
    tabs->setExpanding(false);
    tabs->setFocusPolicy(Qt::TabFocus);
    tabs->addTab(tr("Kernel source"));
    tabs->addTab(tr("Algorithm"));
    tabs->addTab(tr("Lessons"));
    auto* listing = new Canvas(workspace, Pane::Listing);
    listing->setObjectName("listing");
    listing->setAccessibleName(tr("Kernel source"));
    auto* pages = new QStackedWidget;
    pages->addWidget(listing);
    pages->addWidget(descriptionPage(workspace.session));
    pages->addWidget(lessonPage(*actions.menu(MenuId::Lessons)));
    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);

    connect(&workspace.session, &Session::opened, this, [tabs, &session = workspace.session] {
        tabs->setTabEnabled(SourceTab, viewApplies(ViewKind::Source, *session.outline()));
    });
    // The first screen offers the lessons. They make way for the kernel when one first runs, unless a tab was chosen.
    tabs->setCurrentIndex(LessonsTab);
    const auto makeWay = connect(&workspace.player, &Player::moved, this, [tabs, &player = workspace.player] {
        if (player.cursor().pass > 0 && tabs->isTabEnabled(SourceTab))
            tabs->setCurrentIndex(SourceTab);
    });
    connect(tabs, &QTabBar::currentChanged, this, [makeWay] { disconnect(makeWay); });
    connect(actions[Act::Describe], &QAction::triggered, this, [this, tabs, &look = workspace.look] {
        tabs->setCurrentIndex(isVisible() && tabs->currentIndex() == AlgorithmTab ? SourceTab : AlgorithmTab);
        look.change([](Preferences& preferences) { preferences.showInspector = true; });
    });

    auto* figures = new QWidget;
    figures->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    column(figures, {new Counters(workspace), new ElementPanel(workspace, actions)}, {14, 10, 14, 8}, 8);
    QBoxLayout* layout = column(this, {pages, figures}, {}, 0);
    layout->insertLayout(0, row(nullptr, {tabs, nullptr}, {5, 2, 0, 0}));
    layout->setStretchFactor(pages, 1);
}

} // namespace sortscope
