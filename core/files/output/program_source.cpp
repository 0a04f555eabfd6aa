#include "core/files/output/program_source.h"

#include "core/files/input/raw_input.h"
#include "core/files/output/file.h"

#include <QFile>
#include <QRegularExpression>

#include <fmt/format.h>

#include <span>

namespace sortscope {
namespace {

/// A lesson may come from anyone, so its names neither leave the folder, nor hide, nor pass for other kinds of file.
std::filesystem::path placeBeside(const std::filesystem::path& name, const std::filesystem::path& first) {
    static const QRegularExpression below(R"(\A(\w[\w+ -]*/)*\w[\w.+ -]*\z)",
                                          QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression source(R"(\.(cuh?|[ch](pp|xx)?|cc|hh|in[cl]|def|[it]pp)\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    std::string place = name.lexically_normal().lexically_relative(first.lexically_normal().parent_path());
    if (!matches(below, place))
        place = name.filename();
    if (!matches(below, place))
        place = QString::fromStdString(place).replace(QRegularExpression(R"(\A\W|[^\w.])"), "_").toStdString();
    return matches(source, place) ? place : place + "_.inc";
}

} // namespace

std::vector<std::string> saveProgramSource(const ProgramReport& report, const std::string& path) {
    if (report.files.empty())
        throw InputError("this recording has no source");
    std::vector<std::string> paths = {path};
    std::vector<std::string_view> texts = {report.files.front().text};
    for (const SourceFile& file : std::span(report.files).subspan(1)) {
        const std::filesystem::path target =
            std::filesystem::path(path).parent_path() / placeBeside(file.name, report.files.front().name);
        std::error_code missing;
        if (!std::filesystem::exists(std::filesystem::symlink_status(target, missing))) {
            paths.push_back(target);
            texts.emplace_back(file.text);
        } else if (QFile old(std::filesystem::absolute(target));
                   !old.open(QIODevice::ReadOnly | QIODevice::Text) || old.readAll().toStdString() != file.text) {
            throw InputError(fmt::format("the program has more files, and one would replace {}; choose another folder",
                                         target.string()));
        }
    }
    for (const std::string& other : std::span(paths).subspan(1)) {
        std::error_code toldOnWriting;
        std::filesystem::create_directories(std::filesystem::path(other).parent_path(), toldOnWriting);
    }
    OutputFiles files(paths);
    for (std::size_t index = 0; index < paths.size(); ++index)
        files[index].write(texts[index]);
    files.commit();
    return paths;
}

} // namespace sortscope
