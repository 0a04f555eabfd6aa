#include "ui/scene/theme.h"

#include <algorithm>

namespace sortscope {
namespace {

QColor alongRamp(const std::array<QColor, 4>& ramp, float level) {
    const double position = std::clamp(level, 0.0F, 1.0F) * static_cast<double>(ramp.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
    return mix(ramp[stop], ramp[stop + 1], position - static_cast<double>(stop));
}

} // namespace

std::span<const Theme> themes() {
    static const std::array<Theme, 3> all = {{
        {.kind = ThemeKind::Light,
         .name = "light",
         .background = 0xFFFFFF,
         .panel = 0xF1F4F8,
         .rule = 0xD5DBE4,
         .faint = 0xA3ADBB,
         .muted = 0x596577,
         .ink = 0x18202C,
         .focus = 0x0072B2,
         .action = 0xD55E00,
         .selection = 0xB8348A,
         .settled = 0x00875F,
         .shared = 0xA87400,
         .ramp = {0x86D3C5, 0x40ABC2, 0x2A6FB5, 0x28317E},
         .digitRamp = {0xF2CE3D, 0x4DB86B, 0x2779A8, 0x561F7E}},
        {.kind = ThemeKind::Dark,
         .name = "dark",
         .background = 0x12161D,
         .panel = 0x1D232E,
         .rule = 0x343D4C,
         .faint = 0x5D687A,
         .muted = 0x9FABBD,
         .ink = 0xEEF2F7,
         .focus = 0x56B4E9,
         .action = 0xFF8A3D,
         .selection = 0xF291CE,
         .settled = 0x2FC79A,
         .shared = 0xF0D152,
         .ramp = {0x3F4FB0, 0x3587CF, 0x55C0CE, 0xBDF0DB},
         .digitRamp = {0x7A3FB8, 0x3390C6, 0x5FCB7A, 0xFAE65E}},
        {.kind = ThemeKind::Print,
         .name = "print",
         .background = 0xFFFFFF,
         .panel = 0xF3F3F3,
         .rule = 0xCCCCCC,
         .faint = 0x999999,
         .muted = 0x4D4D4D,
         .ink = Qt::black,
         .focus = 0x222222,
         .action = Qt::black,
         .selection = Qt::black,
         .settled = 0x555555,
         .shared = 0x444444,
         .ramp = {0xC2C2C2, 0x9C9C9C, 0x747474, 0x484848},
         .digitRamp = {0xD6D6D6, 0xA0A0A0, 0x6A6A6A, 0x303030}},
    }};
    return all;
}

const Theme& theme(ThemeKind kind) {
    return themes()[static_cast<std::size_t>(kind)];
}

ThemeKind themeCalled(std::string_view name, ThemeKind otherwise) {
    const auto found = std::ranges::find(themes(), name, &Theme::name);
    return found == themes().end() ? otherwise : found->kind;
}

QColor Theme::key(float level) const {
    return alongRamp(ramp, level);
}

QColor Theme::digit(float level) const {
    return alongRamp(digitRamp, level);
}

QColor Theme::wash(QColor color, double strength) const {
    return mix(background, color, strength);
}

QColor Theme::inkOn(QColor fill) {
    const int brightness = (299 * fill.red() + 587 * fill.green() + 114 * fill.blue()) / 1000;
    return brightness > 132 ? QColor(0x101010) : QColor(0xFFFFFF);
}

QColor mix(QColor from, QColor to, double amount) {
    return QColor::fromRgba(mixPixels(from.rgba(), to.rgba(), amount));
}

QColor faded(QColor color, double opacity) {
    color.setAlpha(qRound(color.alpha() * std::clamp(opacity, 0.0, 1.0)));
    return color;
}

} // namespace sortscope
