#include "ui/panels/compare_bar.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/export/figures.h"
#include "ui/export/stage.h"
#include "ui/panels/algorithm_menu.h"
#include "ui/panels/settings_form.h"
#include "ui/session/workspace.h"

namespace sortscope {
namespace {

/// The catalog lists each family from its plainest member to its most refined, and those two differ most. An algorithm
/// without relatives meets the first one that takes its keys.
const AlgorithmInfo& firstRival(const RunSpec& spec) {
    const auto familyOf = [](const std::string& name) { return name.substr(0, name.find_first_of("-0123456789")); };
    std::vector<const AlgorithmInfo*> able;
    for (const AlgorithmInfo& each : algorithms())
        if (spec.data->size() <= each.maxN)
            able.push_back(&each);
    std::vector<const AlgorithmInfo*> family = able;
    std::erase_if(family, [&](const AlgorithmInfo* each) { return familyOf(each->name) != familyOf(spec.algorithm); });
    return *(family.size() < 2 ? able.front() : family.back()->name == spec.algorithm ? family.front() : family.back());
}

QString rivalTitle(const Session& session) {
    const auto& rival = session.rival();
    return qs(rival && !rival->title.empty() ? rival->title : session.outline(Pane::Rival)->title);
}

QLabel* shrinkingHint() {
    QLabel* label = plainLabel({}, "hint");
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

} // namespace

QWidget* makeCompareBar(Workspace& workspace, const Actions& actions) {
    auto* bar = new QWidget;
    setRole(bar, "paper");
    bar->setFixedHeight(presentedNamesHeight);
    Session& session = workspace.session;
    const auto compare = [&workspace](const Contender& rival) {
        workspace.attempt([&] { workspace.session.compareWith(rival); });
    };

    const auto current = [&session] {
        const Contender rival = session.rival().value_or(Contender{});
        return rival.title.empty() ? rival.algorithm : "";
    };
    QMenu* menu = named(makeAlgorithmMenu(bar, current,
                                          [compare](const std::string& name) {
                                              compare({name, {}});
                                          }),
                        "rivalMenu");
    QObject::connect(&session, &Session::opened, menu, [menu, &session, &actions] {
        for (const Act act : {Act::CompareEdit, Act::CompareOrder}) {
            if (session.outline()->program)
                menu->addAction(actions[act]);
            else
                menu->removeAction(actions[act]);
        }
    });
    QToolButton* picker = menuButton(QObject::tr("Algorithm to compare with"), menu, "picker");
    QObject::connect(actions[Act::PickRival], &QAction::triggered, bar, [bar, picker, &workspace] {
        if (!workspace.session.rival())
            setComparing(workspace, true);
        if (bar->isVisible())
            picker->showMenu();
    });

    auto* form = new SettingsForm;
    auto* popup = new QWidget(bar, Qt::Popup);
    popup->setMinimumWidth(220);
    setRole(popup, "toast");
    column(popup, {form}, {12, 12, 12, 12});
    auto* tune = new QAction(icon(Glyph::Settings), QObject::tr("Settings of the second run"), bar);
    QToolButton* tuneButton = actionButton(tune);
    QObject::connect(tune, &QAction::triggered, bar, [popup, tuneButton] {
        popup->adjustSize();
        popup->move(tuneButton->mapToGlobal(tuneButton->rect().bottomLeft()));
        popup->show();
    });
    QObject::connect(form, &SettingsForm::edited, bar, [compare, &session](const Settings& settings) {
        if (const auto& rival = session.rival())
            compare({rival->algorithm, settings});
    });

    QLabel* title = plainLabel();
    title->setFont(sceneFont(Face::Bold, 13));
    QLabel* leftSettings = shrinkingHint();
    QLabel* rightSettings = shrinkingHint();
    auto* left = new QWidget;
    auto* right = new QWidget;
    row(left, {title, leftSettings}, {16, 0, 8, 0}, 10)->setStretch(1, 1);
    row(right, {picker, tuneButton, rightSettings}, {12, 0, 8, 0})->setStretch(2, 1);
    for (QWidget* half : {left, right})
        half->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row(bar, {left, right}, {0, 8, 0, 0}, 0);

    QObject::connect(&session, &Session::opened, bar, [=, &session] {
        const auto& rival = session.outline(Pane::Rival);
        if (!rival)
            return;
        title->setText(qs(session.outline()->title));
        leftSettings->setText(settingsText(*session.outline()));
        picker->setText(withoutMnemonics(rivalTitle(session)));
        rightSettings->setText(settingsText(*rival));
        tuneButton->setHidden(rival->settings.empty());
        if (!rival->program)
            form->present(rival->spec);
    });
    return bar;
}

void setComparing(Workspace& workspace, bool comparing) {
    Session& session = workspace.session;
    if (!session.spec().data)
        return;
    if (!comparing) {
        session.compareWith(std::nullopt);
        return;
    }
    const auto& reference = session.run().reference;
    const bool isProgram = session.run().program != nullptr;
    if (isProgram && session.spec().data->size() == 0) {
        workspace.notify(QObject::tr("No keys were found, so there is nothing for a built-in sort to do."));
        return;
    }
    // A program first meets the built-in sort that it seems to be.
    const bool meetsItsOwn =
        reference || (isProgram && session.spec().data->size() <= findAlgorithm(session.spec().algorithm).maxN);
    workspace.attempt([&] {
        session.compareWith(
            Contender{meetsItsOwn ? session.spec().algorithm : firstRival(session.spec()).name, {}, reference});
    });
}

} // namespace sortscope
