#include "ui/panels/compare_bar.h"

#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/algorithm_menu.h"
#include "ui/panels/settings_form.h"
#include "ui/session/workspace.h"
#include "ui/window/actions.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace sortscope {
namespace {

QString settingsText(const Settings& settings) {
    QStringList parts;
    for (const auto& [name, value] : settings)
        parts << qs(name) + ' ' + QString::number(value);
    return parts.join(", ");
}

QLabel* shrinkingHint() {
    QLabel* label = plainLabel({}, "hint");
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

} // namespace

CompareBar::CompareBar(Workspace& workspace, const Actions& actions) {
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "paper");
    Session& session = workspace.session;
    const auto compare = [&workspace](const Contender& rival) {
        workspace.attempt([&] { workspace.session.compareWith(rival); });
    };

    auto* menu = new AlgorithmMenu(this, [&session] { return session.rival().value_or(Contender{}).algorithm; });
    menu->setObjectName("rivalMenu");
    QToolButton* picker = menuButton(tr("Algorithm to compare with"), menu, "picker");
    connect(menu, &AlgorithmMenu::chosen, this, [compare](const std::string& name) { compare({name, {}}); });
    connect(actions[Act::PickRival], &QAction::triggered, this, [this, picker, &workspace] {
        if (!workspace.session.rival())
            setComparing(workspace, true);
        if (isVisible())
            picker->showMenu();
    });

    auto* form = new SettingsForm;
    auto* popup = new QWidget(this, Qt::Popup);
    popup->setAttribute(Qt::WA_StyledBackground);
    popup->setMinimumWidth(220);
    setRole(popup, "toast");
    column(popup, {form}, {12, 12, 12, 12});
    auto* tune = new QAction(icon(Glyph::Settings), tr("Settings of the second run"), this);
    QToolButton* tuneButton = actionButton(tune);
    connect(tune, &QAction::triggered, this, [popup, tuneButton] {
        popup->adjustSize();
        popup->move(tuneButton->mapToGlobal(tuneButton->rect().bottomLeft()));
        popup->show();
    });
    connect(form, &SettingsForm::edited, this, [compare, &session](const Settings& settings) {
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
    row(this, {left, right}, {0, 8, 0, 0}, 0);

    connect(&session, &Session::opened, this, [=, &session] {
        const auto& rival = session.outline(Pane::Rival);
        if (!rival)
            return;
        title->setText(qs(session.outline()->algorithm->title));
        leftSettings->setText(settingsText(session.outline()->settings));
        picker->setText(qs(rival->algorithm->title));
        rightSettings->setText(settingsText(rival->settings));
        tuneButton->setHidden(rival->algorithm->settings.empty());
        form->present(rival->spec);
    });
}

void setComparing(Workspace& workspace, bool comparing) {
    Session& session = workspace.session;
    if (!session.spec().data)
        return;
    if (!comparing) {
        session.compareWith(std::nullopt);
        return;
    }
    const auto catalog = algorithms();
    const auto current = static_cast<std::size_t>(&findAlgorithm(session.spec().algorithm) - catalog.data());
    for (std::size_t offset = 1; offset <= catalog.size(); ++offset) {
        const AlgorithmInfo& rival = catalog[(current + offset) % catalog.size()];
        if (session.spec().data->size() <= rival.maxN) {
            workspace.attempt([&] { session.compareWith(Contender{rival.name, {}}); });
            return;
        }
    }
}

} // namespace sortscope
