#include "ui/chrome/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QMenu>
#include <QScreen>
#include <QStyle>

namespace sortscope {
namespace {

struct EventFilter : QObject {
    using QObject::QObject;
    bool eventFilter(QObject* receiver, QEvent* event) override { return filter(receiver, event); }

    std::function<bool(QObject*, QEvent*)> filter;
};

QBoxLayout* boxOf(QBoxLayout::Direction direction, QWidget* owner, std::initializer_list<QWidget*> items,
                  QMargins margins, int spacing) {
    auto* layout = new QBoxLayout(direction, owner);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    for (QWidget* item : items) {
        if (item)
            layout->addWidget(item);
        else
            layout->addStretch(1);
    }
    return layout;
}

QToolButton* quietButton(bool withText) {
    auto* button = new QToolButton;
    button->setFocusPolicy(Qt::TabFocus);
    button->setIconSize({18, 18});
    button->setToolButtonStyle(withText ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    return button;
}

} // namespace

QString withoutMnemonics(QString text) {
    return text.replace('&', QLatin1String("&&"));
}

QString plainTip(const QString& text) {
    return "<span style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</span>";
}

QString capitalised(QString text) {
    // A message may begin with the name of a file or a setting, which must stay as it is.
    const QString word = text.section(' ', 0, 0);
    if (!word.isEmpty() && std::all_of(word.begin(), word.end(), [](QChar each) { return each.isLetter(); }))
        text[0] = text[0].toUpper();
    return text;
}

void setRole(QWidget* widget, const char* role) {
    if (widget->property("role").toString() == QLatin1String(role))
        return;
    widget->setProperty("role", QString::fromLatin1(role));
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

void filterEvents(QObject* watched, QObject* owner, std::function<bool(QObject*, QEvent*)> filter) {
    auto* installed = new EventFilter(owner);
    installed->filter = std::move(filter);
    watched->installEventFilter(installed);
}

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setRole(label, role);
    return label;
}

QLabel* paragraph(const QString& text, const char* role) {
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

QToolButton* actionButton(QAction* action, bool withText) {
    QToolButton* button = quietButton(withText);
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + "Button");
    return button;
}

QToolButton* menuButton(const QString& name, QMenu* menu, const char* role) {
    QToolButton* button = quietButton(true);
    button->setText(name);
    button->setToolTip(name);
    button->setAccessibleDescription(name);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    setRole(button, role);
    return button;
}

QPushButton* pushButton(const QString& text, const char* name, std::function<void()> act) {
    auto* button = named(new QPushButton(text), name);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, std::move(act));
    return button;
}

QBoxLayout* row(QWidget* owner, std::initializer_list<QWidget*> items, QMargins margins, int spacing) {
    return boxOf(QBoxLayout::LeftToRight, owner, items, margins, spacing);
}

QBoxLayout* column(QWidget* owner, std::initializer_list<QWidget*> items, QMargins margins, int spacing) {
    return boxOf(QBoxLayout::TopToBottom, owner, items, margins, spacing);
}

QWidget* rowWidget(std::initializer_list<QWidget*> items, QMargins margins, int spacing) {
    return row(new QWidget, items, margins, spacing)->parentWidget();
}

QWidget* columnWidget(std::initializer_list<QWidget*> items, QMargins margins, int spacing) {
    return column(new QWidget, items, margins, spacing)->parentWidget();
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QSize roomOnScreen(const QWidget& window) {
    return window.screen()->availableSize() - QSize(20, 60);
}

void resizeOnScreen(QWidget& window, QSize size) {
    window.resize(size.boundedTo(roomOnScreen(window)));
}

QDialogButtonBox* dialogButtons(QDialog* dialog, const QString& acceptText) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, dialog);
    QPushButton* accept = buttons->button(QDialogButtonBox::Ok);
    accept->setText(acceptText);
    accept->setObjectName("accept");
    accept->setDefault(true);
    setRole(accept, "primary");
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

} // namespace sortscope
