#include "core/output/numbered.h"

#include <QRegularExpression>

namespace sortscope {
namespace {

QRegularExpressionMatch numberIn(const QString& path) {
    static const QRegularExpression pattern(QStringLiteral("%(0[1-9])?d(?=[^/\\\\]*$)"));
    return pattern.match(path);
}

} // namespace

bool isNumbered(const std::string& path) {
    return numberIn(QString::fromStdString(path)).hasMatch();
}

std::string numberedPath(const std::string& path, u32 number) {
    QString numbered = QString::fromStdString(path);
    if (const QRegularExpressionMatch match = numberIn(numbered); match.hasMatch())
        numbered.replace(match.capturedStart(), match.capturedLength(),
                         QString::number(number).rightJustified(match.captured(1).toInt(), u'0'));
    return numbered.toStdString();
}

} // namespace sortscope
