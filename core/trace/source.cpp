#include "core/trace/source.h"

#include <QDir>
#include <QFile>
#include <fmt/core.h>

#include <algorithm>

namespace sortscope {
namespace {

struct SourceMatch {
    std::string file;
    std::vector<std::string> lines;
    u32 line = 0;
};

/// Looks in the algorithm's own file first, and then in those that algorithms share.
SourceMatch findInSources(const Outline& outline, const std::string& needle) {
    std::vector<std::string> files = {outline.algorithm->sourceFile};
    for (const QString folder : {"core/kernels", "core/algorithms"})
        for (const QString& name : QDir(":/" + folder).entryList())
            files.push_back((folder + '/' + name).toStdString());
    for (const std::string& file : files) {
        const std::string text = sourceText(file);
        const std::size_t at = text.find(needle);
        if (at == std::string::npos)
            continue;
        SourceMatch match = {file, {}, static_cast<u32>(std::count(text.data(), text.data() + at, '\n'))};
        for (const QByteArray& line : QByteArray::fromStdString(text).split('\n'))
            match.lines.push_back(line.toStdString());
        return match;
    }
    throw std::logic_error("no kernel source holds " + needle);
}

/// From line `first` to the one on which the brackets that it opens are closed.
Range statementFrom(const std::vector<std::string>& lines, u32 first) {
    int depth = 0;
    u32 end = first;
    do {
        for (const char c : lines[end])
            depth += int{c == '(' || c == '{'} - int{c == ')' || c == '}'};
        ++end;
    } while (depth > 0 && end < lines.size());
    return {first, end};
}

} // namespace

std::string sourceText(const std::string& file) {
    QFile resource(QString::fromStdString(":/" + file));
    if (!resource.open(QIODevice::ReadOnly | QIODevice::Text))
        throw std::logic_error(file + " is not embedded");
    return resource.readAll().toStdString();
}

SourceSpan findKernel(const Outline& outline, u32 pass) {
    SourceMatch match =
        findInSources(outline, pass == 0 ? "static void plan(" : "name = \"" + outline.passes[pass].kernel + '"');
    while (pass > 0 && match.line > 0 && !match.lines[match.line].starts_with("struct "))
        --match.line;
    return {match.file, statementFrom(match.lines, match.line)};
}

SourceSpan findStep(const Outline& outline, const Step& step) {
    SourceMatch match = findInSources(outline, '"' + step.sourceTitle + '"');
    while (match.line > 0 && match.lines[match.line].find("block.") == std::string::npos)
        --match.line;
    return {match.file, statementFrom(match.lines, match.line)};
}

std::string launchLine(const PassInfo& pass) {
    if (pass.kernel.empty())
        return {};
    const LaunchShape& shape = pass.launch;
    return shape.sharedBytes == 0
               ? fmt::format("{}<<<{}, {}>>>", pass.kernel, shape.blocks, shape.threads)
               : fmt::format("{}<<<{}, {}, {}>>>", pass.kernel, shape.blocks, shape.threads, shape.sharedBytes);
}

} // namespace sortscope
