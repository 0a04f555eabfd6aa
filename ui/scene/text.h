#pragma once

#include "core/base/ints.h"

#include <QString>
#include <QStringList>

#include <string_view>

class QFont;

namespace sortscope {

enum class Face : u8 { Regular, Bold, Mono };

/// The height of a line, as a multiple of the type size.
inline constexpr double lineSpacing = 1.2;

/// The bundled font, which makes pictures the same on every machine. Needs a QGuiApplication.
QFont sceneFont(Face face, int pixelSize);
/// The resource that holds a face.
QString fontResource(Face face);

double textWidth(const QString& text, Face face, int size);
/// The text, cut with an ellipsis if it is wider than `width`. Empty if not even that fits.
QString elided(const QString& text, Face face, int size, double width);
/// Breaks at spaces. A word that is too long for a line is elided.
QStringList wrapped(const QString& text, Face face, int size, double width);

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList qsEach(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts)
        list << qs(text);
    return list;
}

/// "1,048,576".
QString grouped(u64 number);
/// "1 block", "1,024 blocks".
QString counted(u64 number, const QString& noun);
/// "4.1 µs", "1.3 ms", "2.3 s".
QString timeText(double milliseconds);

} // namespace sortscope
