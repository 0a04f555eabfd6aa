#include "core/files/output/numbered.h"

#include "core/base/error.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <filesystem>

namespace sortscope {
namespace {

QRegularExpressionMatch numberIn(const QString& path) {
    static const QRegularExpression pattern(QStringLiteral(R"(%(?:(0[1-9])d|d(?![\p{L}\p{N}]))(?=[^/]*$))"));
    return pattern.match(path);
}

std::string numberedPath(const std::string& path, u32 number) {
    QString numbered = QString::fromStdString(path);
    const QRegularExpressionMatch match = numberIn(numbered);
    const QString digits = QString::number(number).rightJustified(match.captured(1).toInt(), u'0');
    return numbered.replace(match.capturedStart(), match.capturedLength(), digits).toStdString();
}

} // namespace

bool isNumbered(const std::string& path) {
    return numberIn(QString::fromStdString(path)).hasMatch();
}

std::string Series::summary() const {
    const auto named = [](const std::vector<std::string>& files) {
        return files.size() == 1 ? files.front()
                                 : fmt::format("{} files, {} to {}", files.size(), files.front(), files.back());
    };
    return named(paths) + (outdated.empty() ? "" : "; removed the rest of an earlier export: " + named(outdated));
}

Series planSeries(const std::string& path, Range numbers, Leftovers leftovers) {
    if (!isNumbered(path))
        return {{path}, {}};
    Series series;
    for (u32 number = numbers.begin; number < numbers.end; ++number)
        series.paths.push_back(numberedPath(path, number));
    // One pass alone is one file, as from a script that goes through the passes itself.
    if (numbers.size() <= 1 && leftovers == Leftovers::Refuse)
        return series;

    // Only an unbroken continuation of what is replaced counts: p2024.txt has nothing to do with p0.txt to p9.txt.
    const auto exists = [&](u32 number) {
        std::error_code missing;
        return std::filesystem::is_regular_file(numberedPath(path, number), missing);
    };
    Range old = numbers;
    while (old.begin > 0 && exists(old.begin) && exists(old.begin - 1))
        --old.begin;
    while (exists(old.end - 1) && exists(old.end))
        ++old.end;
    for (u32 number = old.begin; number < old.end; ++number) {
        if (!numbers.contains(number))
            series.outdated.push_back(numberedPath(path, number));
    }
    if (!series.outdated.empty() && leftovers == Leftovers::Refuse)
        throw InputError(fmt::format("{} to {} exist, and this export would replace only some of them; remove them, "
                                     "export all passes, or choose another name",
                                     numberedPath(path, old.begin), numberedPath(path, old.end - 1)));
    return series;
}

} // namespace sortscope
