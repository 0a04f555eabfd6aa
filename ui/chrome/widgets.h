#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

#include <functional>
#include <initializer_list>

class QDialog;
class QDialogButtonBox;

namespace sortscope {

/// A user's text, made safe for a button or a menu, where & marks a mnemonic.
QString withoutMnemonics(QString text);
/// A user's text, made safe for a tool tip, which Qt would otherwise read as HTML if it looked like it.
QString plainTip(const QString& text);
/// An error's message, which is written to follow a colon, as the start of a line.
QString capitalised(QString text);

/// See applyTheme() for the roles.
void setRole(QWidget* widget, const char* role);

/// Gives a widget the name by which the style sheet and tests find it, and the one that a screen reader speaks.
template <class Widget>
Widget* named(Widget* widget, const QString& name, const QString& spoken = {}) {
    widget->setObjectName(name);
    widget->setAccessibleName(spoken);
    return widget;
}

/// `filter` sees the events of `watched` for as long as `owner` lives, and returns true for those that end with it.
void filterEvents(QObject* watched, QObject* owner, std::function<bool(QObject* receiver, QEvent* event)> filter);

/// A label that never reads its text as HTML.
QLabel* plainLabel(const QString& text = {}, const char* role = "");
/// The same, with line breaks and text that can be copied.
QLabel* paragraph(const QString& text = {}, const char* role = "");

/// These take the focus from the keyboard only, so that after a click the arrow keys still step.
QToolButton* actionButton(QAction* action, bool withText = false);
QToolButton* menuButton(const QString& name, QMenu* menu, const char* role = "");

/// Not a dialog's default button unless it is made one.
QPushButton* pushButton(const QString& text, const char* name, std::function<void()> act);

/// A null item is a stretch. `owner` may be null, for a layout inside another.
QBoxLayout* row(QWidget* owner, std::initializer_list<QWidget*> items, QMargins margins = {}, int spacing = 6);
QBoxLayout* column(QWidget* owner, std::initializer_list<QWidget*> items, QMargins margins = {}, int spacing = 6);

/// The same in a new widget.
QWidget* rowWidget(std::initializer_list<QWidget*> items, QMargins margins = {}, int spacing = 6);
QWidget* columnWidget(std::initializer_list<QWidget*> items, QMargins margins = {}, int spacing = 6);

/// Lets `content` scroll where it lacks room, so that it never pushes a window past the screen.
QScrollArea* scrolling(QWidget* content);

inline constexpr QMargins dialogMargins = {20, 18, 20, 18};

/// The largest size at which a window and its frame fit the screen.
QSize roomOnScreen(const QWidget& window);
/// To that size, or as near as there is room for.
void resizeOnScreen(QWidget& window, QSize size);

/// Cancel and the default button, which is named "accept", connected to the dialog.
QDialogButtonBox* dialogButtons(QDialog* dialog, const QString& acceptText);

} // namespace sortscope
