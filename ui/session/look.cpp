#include "ui/session/look.h"

#include <QGuiApplication>
#include <QPalette>
#include <QSettings>

namespace sortscope {
namespace {

constexpr std::array rememberedSwitches = {
    std::pair{"secondView/shown", &Preferences::showSecond}, std::pair{"passList", &Preferences::showPassList},
    std::pair{"inspector", &Preferences::showInspector},     std::pair{"legend", &Preferences::showLegend},
    std::pair{"reducedMotion", &Preferences::reducedMotion}, std::pair{"sound", &Preferences::sound},
    std::pair{"lineCosts", &Preferences::showCosts}};

} // namespace

void Look::change(const std::function<void(Preferences&)>& edit) {
    const Preferences before = preferences_;
    edit(preferences_);
    if (preferences_.theme != before.theme)
        emit themeChanged();
    if (preferences_ != before)
        emit changed();
}

void Look::showView(ViewKind kind) {
    change([kind](Preferences& look) {
        look.featuredView = kind;
        if (isMainView(kind)) {
            look.mainView = kind;
        } else {
            look.secondView = kind;
            look.showTotals = false;
            look.showSecondView(true);
        }
    });
}

void Look::restore(const QSettings& settings) {
    const auto text = [&](const char* key) { return settings.value(key).toString().toStdString(); };
    change([&](Preferences& look) {
        // Until the user chooses, the desktop's own colours decide.
        const bool darkDesktop = QGuiApplication::palette().window().color().lightnessF() < 0.5;
        look.theme = themeCalled(text("theme"), darkDesktop ? ThemeKind::Dark : look.theme);
        for (const ViewInfo& view : views()) {
            if (view.name == text(isMainView(view.kind) ? "mainView" : "secondView/name"))
                (isMainView(view.kind) ? look.mainView : look.secondView) = view.kind;
        }
        for (const auto& [key, member] : rememberedSwitches) {
            if (text(key) == "true" || text(key) == "false")
                look.*member = text(key) == "true";
        }
        if (const u32 warp = settings.value("warpSize").toUInt(); warp == 4 || warp == 8)
            look.warpSize = warp;
        if (const double scale = settings.value("typeScale").toDouble(); Preferences::allowsTypeScale(scale))
            look.typeScale = scale;
        look.featuredView = look.mainView;
    });
}

void Look::remember(QSettings& settings) const {
    const auto put = [&](const char* key, std::string_view name) { settings.setValue(key, qs(name)); };
    put("theme", colors().name);
    put("mainView", viewInfo(preferences_.mainView).name);
    put("secondView/name", viewInfo(preferences_.secondView).name);
    for (const auto& [key, member] : rememberedSwitches)
        settings.setValue(key, preferences_.*member);
    settings.setValue("warpSize", preferences_.warpSize);
    settings.setValue("typeScale", preferences_.typeScale);
}

} // namespace sortscope
