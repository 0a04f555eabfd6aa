#pragma once

#include "core/base/ints.h"

#include <QColor>

#include <array>
#include <span>
#include <string_view>

namespace sortscope {

enum class ThemeKind : u8 { Light, Dark, Print };

/// Colours by meaning. Keys lie on a ramp of lightness, and the accents are from Okabe and Ito's palette, so all stay
/// apart for colour-blind viewers. Views pair every colour with a shape or a word.
struct Theme {
    ThemeKind kind;
    /// As in `--theme`.
    std::string_view name;

    QColor background;
    /// Bands and boxes that lie just above the background.
    QColor panel;
    /// Hairlines.
    QColor rule;
    /// What is idle or still to come.
    QColor faint;
    /// Text of the second rank.
    QColor muted;
    QColor ink;

    /// Where the cursor stands.
    QColor focus;
    /// Swaps, probes and conflicts.
    QColor action;
    /// The element that the user follows.
    QColor selection;
    /// What is in its final place.
    QColor settled;
    /// Shared memory and pivots.
    QColor shared;

    /// From the least key to the greatest.
    std::array<QColor, 4> ramp;
    /// From the first value of a digit to the last. Its hues lie further apart, so that ten can be told apart.
    std::array<QColor, 4> digitRamp;

    QColor key(float level) const;
    QColor digit(float level) const;
    /// A pale version of a colour, to lie behind ink.
    QColor wash(QColor color, double strength = 0.14) const;
    /// The better of dark and light text on a fill.
    static QColor inkOn(QColor fill);
};

std::span<const Theme> themes();
const Theme& theme(ThemeKind kind);
/// `otherwise` if no theme has that name.
ThemeKind themeCalled(std::string_view name, ThemeKind otherwise = ThemeKind::Light);

/// `from` at 0, `to` at 1.
QColor mix(QColor from, QColor to, double amount);
inline QRgb mixPixels(QRgb from, QRgb to, double amount) {
    const auto between = [weight = static_cast<int>(amount * 1024)](int a, int b) {
        return (a * 1024 + (b - a) * weight + 512) / 1024;
    };
    return qRgba(between(qRed(from), qRed(to)), between(qGreen(from), qGreen(to)), between(qBlue(from), qBlue(to)),
                 between(qAlpha(from), qAlpha(to)));
}
QColor faded(QColor color, double opacity);

} // namespace sortscope
