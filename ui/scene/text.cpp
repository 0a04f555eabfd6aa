#include "ui/scene/text.h"

#include "core/base/text.h"

#include <QFont>
#include <QFontDatabase>
#include <QFontMetricsF>

#include <array>

namespace sortscope {
namespace {

constexpr std::array allFaces = {Face::Regular, Face::Bold, Face::Mono};
constexpr int measuringSize = 1000;

/// Latin-1, then the signs that the views use.
constexpr std::size_t latinCharacters = 0x100;
constexpr std::u16string_view signs = u"–…←→≤≥";
using Advances = std::array<float, latinCharacters + signs.size()>;

/// Layout measures thousands of labels a frame, so the common characters' widths are looked up, without kerning.
const Advances& advances(Face face) {
    static const auto tables = [] {
        std::array<Advances, allFaces.size()> result{};
        for (const Face each : allFaces) {
            const QFontMetricsF metrics(sceneFont(each, measuringSize));
            for (std::size_t slot = 0; slot < Advances().size(); ++slot) {
                const QChar character(slot < latinCharacters ? static_cast<char16_t>(slot)
                                                             : signs[slot - latinCharacters]);
                if (character.isPrint() && (slot < latinCharacters || each != Face::Mono))
                    result[static_cast<std::size_t>(each)][slot] = metrics.horizontalAdvance(character);
            }
        }
        return result;
    }();
    return tables[static_cast<std::size_t>(face)];
}

/// 0 for a character that is not in the table.
float advanceOf(const Advances& table, char16_t code) {
    if (code < latinCharacters)
        return table[code];
    const std::size_t sign = signs.find(code);
    return sign == std::u16string_view::npos ? 0 : table[latinCharacters + sign];
}

} // namespace

QString fontResource(Face face) {
    static constexpr std::array files = {"Inter-Regular.otf", "Inter-SemiBold.otf", "JetBrainsMono-Regular.ttf"};
    return QStringLiteral(":/resources/fonts/") + files[static_cast<std::size_t>(face)];
}

QFont sceneFont(Face face, int pixelSize) {
    [[maybe_unused]] static const bool loaded = [] {
        for (const Face each : allFaces)
            QFontDatabase::addApplicationFont(fontResource(each));
        return true;
    }();
    QFont font(face == Face::Mono ? QStringLiteral("JetBrains Mono") : QStringLiteral("Inter"));
    font.setWeight(face == Face::Bold ? QFont::DemiBold : QFont::Normal);
    font.setPixelSize(pixelSize);
    // Unhinted text has the same width at every scale and on every device.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

double textWidth(const QString& text, Face face, int size) {
    const auto& table = advances(face);
    double width = 0;
    for (const QChar character : text) {
        const float advance = advanceOf(table, character.unicode());
        if (advance == 0) {
            width = QFontMetricsF(sceneFont(face, measuringSize)).horizontalAdvance(text);
            break;
        }
        width += advance;
    }
    return width * size / measuringSize;
}

QString elided(const QString& text, Face face, int size, double width) {
    if (textWidth(text, face, size) <= width + 1e-6)
        return text;
    const double room = width - size;
    qsizetype fits = 0;
    for (qsizetype tooLong = text.size(); tooLong - fits > 1;) {
        const qsizetype middle = (fits + tooLong) / 2;
        (textWidth(text.left(middle), face, size) <= room ? fits : tooLong) = middle;
    }
    if (fits > 0 && text[fits - 1].isHighSurrogate())
        --fits;
    return fits == 0 ? QString() : text.left(fits).trimmed() + u'…';
}

QStringList wrapped(const QString& text, Face face, int size, double width) {
    QStringList lines;
    for (const QString& word : text.split(u' ', Qt::SkipEmptyParts)) {
        if (!lines.isEmpty() && textWidth(lines.last() + u' ' + word, face, size) <= width)
            lines.last() += u' ' + word;
        else
            lines.append(elided(word, face, size, width));
    }
    return lines;
}

QString grouped(u64 number) {
    return qs(groupedDigits(number));
}

QString counted(u64 number, const QString& noun) {
    const char* ending = noun.endsWith(u's') ? "es" : "s";
    return grouped(number) + u' ' + noun + (number == 1 ? "" : ending);
}

QString timeText(double milliseconds) {
    const auto [value, unit] = milliseconds < 1      ? std::pair(milliseconds * 1000, " µs")
                               : milliseconds < 1000 ? std::pair(milliseconds, " ms")
                                                     : std::pair(milliseconds / 1000, " s");
    return QString::number(value, 'f', value < 100 ? 1 : 0) + QString::fromUtf8(unit);
}

} // namespace sortscope
