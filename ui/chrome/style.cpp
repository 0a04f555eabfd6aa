#include "ui/chrome/style.h"

#include "ui/scene/text.h"

#include <QApplication>
#include <QFile>
#include <QFont>
#include <QPalette>
#include <QProxyStyle>

namespace sortscope {
namespace {

constexpr int widgetTypeSize = 13;

class CalmStyle : public QProxyStyle {
public:
    CalmStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        const bool unwanted = hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut ||
                              hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText;
        return unwanted ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QPalette paletteOf(const Theme& theme) {
    QPalette palette(chromeColor(theme));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, mix(theme.muted, theme.background, 0.45));
    }
    palette.setColor(QPalette::Window, chromeColor(theme));
    palette.setColor(QPalette::Base, theme.background);
    palette.setColor(QPalette::AlternateBase, theme.panel);
    palette.setColor(QPalette::ToolTipBase, theme.background);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Mid, theme.rule);
    palette.setColor(QPalette::Highlight, theme.focus);
    palette.setColor(QPalette::HighlightedText, Theme::inkOn(theme.focus));
    palette.setColor(QPalette::Link, theme.focus);
    return palette;
}

QString styleSheetOf(const Theme& theme) {
    QFile file(QStringLiteral(":/resources/style/window.qss"));
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const QColor chrome = chromeColor(theme);
    const std::initializer_list<std::pair<const char*, QColor>> colors = {
        {"@paper", theme.background},
        {"@chrome", chrome},
        {"@hover", mix(chrome, theme.ink, 0.07)},
        {"@pressed", mix(chrome, theme.ink, 0.13)},
        {"@rule", theme.rule},
        {"@edge", mix(theme.rule, theme.muted, 0.3)},
        {"@dim", mix(theme.muted, theme.background, 0.45)},
        {"@muted", theme.muted},
        {"@ink", theme.ink},
        {"@accent", theme.focus},
        {"@glow", mix(theme.focus, theme.ink, 0.18)},
        {"@tint", mix(chrome, theme.focus, 0.16)},
        {"@onAccent", Theme::inkOn(theme.focus)},
        {"@alarm", mix(theme.action, theme.ink, 0.15)},
    };
    for (const auto& [name, color] : colors)
        sheet.replace(QLatin1String(name), color.name());
    return sheet;
}

} // namespace

QColor chromeColor(const Theme& theme) {
    return mix(theme.background, theme.panel, 0.75);
}

void applyTheme(const Theme& theme) {
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new CalmStyle);
        // Loading the bold face lets the style sheet ask for it by weight.
        sceneFont(Face::Bold, widgetTypeSize);
        QApplication::setFont(sceneFont(Face::Regular, widgetTypeSize));
    }
    QApplication::setPalette(paletteOf(theme));
    if (const QString sheet = styleSheetOf(theme); sheet != qApp->styleSheet())
        qApp->setStyleSheet(sheet);
}

} // namespace sortscope
