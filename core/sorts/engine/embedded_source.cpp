#include "core/sorts/engine/embedded_source.h"

#include <QDir>
#include <QFile>

#include <algorithm>

namespace sortscope {
namespace {

struct SourceMatch {
    std::string file;
    std::vector<std::string> lines;
    u32 line = 0;
};

std::string sourceText(const std::string& file) {
    QFile resource(QString::fromStdString(":/" + file));
    if (!resource.open(QIODevice::ReadOnly | QIODevice::Text))
        throw std::logic_error(file + " is not embedded");
    return resource.readAll().toStdString();
}

/// Looks in the algorithm's own file first, and then in those that algorithms share.
SourceMatch findInSources(const std::string& ownFile, const std::string& needle) {
    std::vector<std::string> files = {ownFile};
    for (const QString folder : {"core/sorts/kernels", "core/sorts/algorithms"})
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

class EmbeddedSource final : public KernelSource {
public:
    explicit EmbeddedSource(const AlgorithmInfo& algorithm)
        : ownFile_("core/sorts/algorithms/" + algorithm.name + ".h") {
        std::ranges::replace(ownFile_, '-', '_');
    }

    SourceSpan find(const PassInfo& pass) const override {
        const bool isHost = pass.kernel.empty();
        SourceMatch match = findInSources(ownFile_, isHost ? "static void plan(" : "name = \"" + pass.kernel + '"');
        while (!isHost && match.line > 0 && !match.lines[match.line].starts_with("struct "))
            --match.line;
        return {match.file, statementFrom(match.lines, match.line)};
    }

    SourceSpan find(const Step& step) const override {
        SourceMatch match = findInSources(ownFile_, '"' + step.sourceTitle + '"');
        while (match.line > 0 && match.lines[match.line].find("block.") == std::string::npos)
            --match.line;
        return {match.file, statementFrom(match.lines, match.line)};
    }

    std::string text(const std::string& file) const override { return sourceText(file); }

private:
    std::string ownFile_;
};

} // namespace

std::shared_ptr<const KernelSource> embeddedSource(const AlgorithmInfo& algorithm) {
    return std::make_shared<EmbeddedSource>(algorithm);
}

} // namespace sortscope
