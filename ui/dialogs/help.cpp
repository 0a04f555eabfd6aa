#include "ui/dialogs/help.h"

#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QApplication>
#include <QDialog>
#include <QGridLayout>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QScrollArea>
#include <QSet>

namespace sortscope {
namespace {

struct SheetSection {
    QString title;
    /// Keys, and what they do.
    QList<std::pair<QString, QString>> lines;
};

QString spokenText(const QAction& action) {
    return action.text().remove('&').remove(QChar(u'…'));
}

void collectKeys(const QMenu& menu, SheetSection& section, QSet<const QAction*>& seen) {
    for (const QAction* action : menu.actions()) {
        if (const QMenu* inner = QMenu::menuInAction(action))
            collectKeys(*inner, section, seen);
        if (action->shortcut().isEmpty() || seen.contains(action))
            continue;
        seen.insert(action);
        QStringList keys;
        for (const QKeySequence& key : action->shortcuts())
            keys << key.toString(QKeySequence::NativeText);
        section.lines.append({keys.join(QObject::tr(" or ")), spokenText(*action)});
    }
}

QList<SheetSection> sheetSections(const QMenuBar& menus) {
    QList<SheetSection> sections;
    QSet<const QAction*> seen;
    for (const QAction* title : menus.actions()) {
        SheetSection section{spokenText(*title)};
        collectKeys(*QMenu::menuInAction(title), section, seen);
        if (!section.lines.empty())
            sections << section;
    }
    sections.append({QObject::tr("Mouse"),
                     {{QObject::tr("Wheel"), QObject::tr("Zoom")},
                      {QObject::tr("Drag"), QObject::tr("Pan")},
                      {QObject::tr("Click"), QObject::tr("Follow a key, or go to a pass")},
                      {QObject::tr("Double click"), QObject::tr("Edit a key")},
                      {QObject::tr("Click a line"), QObject::tr("Go to where it next runs")}}});
    sections.append({QObject::tr("While typing code"),
                     {{"Ctrl+S", QObject::tr("Save the code, and run it again")},
                      {"Ctrl+/", QObject::tr("Comment lines out, or in")},
                      {QObject::tr("Tab or Shift+Tab"), QObject::tr("Indent lines more, or less")},
                      {"Esc", QObject::tr("Give the keys back to the picture")}}});
    return sections;
}

} // namespace

void showShortcutSheet(QWidget* parent, const QMenuBar& menus) {
    const bool narrow = roomOnScreen(*parent).width() < 1200;
    auto* sheet = new QWidget;
    auto* grid = new QGridLayout(sheet);
    grid->setContentsMargins(dialogMargins);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(3);
    QList<SheetSection> sections = sheetSections(menus);
    // Stepping first and then the longest, each into the shortest column.
    std::stable_sort(sections.begin(), sections.end(),
                     [](const auto& one, const auto& other) { return one.lines.size() > other.lines.size(); });
    std::stable_partition(sections.begin(), sections.end(),
                          [](const auto& section) { return section.title == QObject::tr("Step"); });
    std::vector<int> filled(narrow ? 2 : 3);
    for (const SheetSection& section : sections) {
        const auto shortest = std::min_element(filled.rbegin(), filled.rend());
        const int left = 3 * static_cast<int>(shortest - filled.rbegin());
        int& line = *shortest;
        if (line > 0)
            grid->setRowMinimumHeight(line++, 12);
        grid->addWidget(plainLabel(section.title, "section"), line++, left, 1, 2);
        for (const auto& [keys, meaning] : section.lines) {
            QLabel* keyLabel = plainLabel(keys);
            keyLabel->setFont(sceneFont(Face::Bold, 13));
            grid->addWidget(keyLabel, line, left);
            grid->addWidget(plainLabel(meaning), line++, left + 1);
        }
        grid->setColumnMinimumWidth(left + 2, 20);
    }

    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Keyboard shortcuts"));
    auto* scroller = new QScrollArea;
    scroller->setWidget(sheet);
    column(&dialog, {scroller});
    resizeOnScreen(dialog, sheet->sizeHint() + QSize(14, 4));
    dialog.exec();
}

void showAbout(QWidget* parent) {
    QMessageBox::about(parent, QObject::tr("About sortscope"),
                       QObject::tr("sortscope %1\n\nA debugger for GPU sorts, made for teaching. What it draws is what "
                                   "the kernels did.\n\nIt runs on Qt %2. The built-in sorting networks are from Bert "
                                   "Dobbelaere's list.")
                           .arg(QApplication::applicationVersion(), qVersion()));
}

} // namespace sortscope
