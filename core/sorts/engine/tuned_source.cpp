#include "core/sorts/engine/tuned_source.h"

#include "core/sorts/engine/embedded_text.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

/// A struct or a function at the top level of a file, with its comment.
struct SourceDefinition {
    QString file;
    QString name;
    QString text;

    std::string title() const { return (file + ": " + name).toStdString(); }
};

const std::vector<SourceDefinition>& sourceDefinitions() {
    static const std::vector<SourceDefinition> all = [] {
        // These stand for CUDA itself, or serve the views.
        const QStringList machinery = {"block.h", "code_scale.h", "inspection.h", "memory.h", "probe.h", "thread.h"};
        const QRegularExpression pattern(
            R"(^(?:///.*\n)*(?:template .*\n)?(?|(?:struct|class) (\w+)|\w[^\n(=]* (\w+)\()(?s:.*?)^\};?$)",
            QRegularExpression::MultilineOption);
        std::vector<SourceDefinition> found;
        for (const QString folder : {"core/sorts/kernels", "core/sorts/algorithms"})
            for (const QString& file : QDir(":/" + folder).entryList())
                if (!machinery.contains(file))
                    for (const QRegularExpressionMatch& match : pattern.globalMatch(embeddedText(folder + '/' + file)))
                        found.push_back({file, match.captured(1), match.captured()});
        return found;
    }();
    return all;
}

/// Adds the definitions that `code` names and `listed` lacks, in the order in which it names them.
void addNamedIn(const QString& code, std::vector<const SourceDefinition*>& listed) {
    static const QRegularExpression words(R"re(//.*|"(?:[^"\\]|\\.)*"|(\w+))re");
    for (const QRegularExpressionMatch& word : words.globalMatch(code)) {
        const auto named = std::ranges::find(sourceDefinitions(), word.captured(1), &SourceDefinition::name);
        if (named != sourceDefinitions().end() && std::ranges::find(listed, &*named) == listed.end())
            listed.push_back(&*named);
    }
}

/// The statement that holds `needle`: from the last `opening` before it to the line on which its brackets are closed.
SourceSpan statementAround(const SourceDefinition& definition, const QString& needle, const QString& opening) {
    const QString& text = definition.text;
    const auto first = static_cast<u32>(text.first(text.lastIndexOf(opening, text.indexOf(needle))).count('\n'));
    const QStringList lines = text.split('\n');
    qsizetype depth = 0;
    u32 end = first;
    do {
        const QString& line = lines[end++];
        depth += line.count('(') + line.count('{') - line.count(')') - line.count('}');
    } while (depth > 0 && end < lines.size());
    return {definition.title(), {first, end}};
}

class TunedSource final : public KernelSource {
public:
    explicit TunedSource(const std::string& algorithm) : ownFile_(fileStemOf(algorithm) + ".h") {}

    SourceSpan find(const PassInfo& pass) const override {
        const bool isHost = pass.kernel.empty();
        const QString needle = isHost ? "static void plan(" : "name = \"" + QString::fromStdString(pass.kernel) + '"';
        const SourceDefinition& definition = holding(needle);
        return statementAround(definition, needle, isHost ? needle : "struct " + definition.name);
    }

    SourceSpan find(const PassInfo& /*pass*/, const Step& step) const override {
        const QString needle = '"' + QString::fromStdString(step.sourceTitle) + '"';
        return statementAround(holding(needle), needle, "block.");
    }

    std::string text(const std::string& file) const override {
        const SourceDefinition& first = *std::ranges::find(sourceDefinitions(), file, &SourceDefinition::title);
        std::vector<const SourceDefinition*> listed = {&first};
        addNamedIn(first.text, listed);
        // Only the algorithm's file says which types a kernel's template takes.
        const QRegularExpression arguments("\\b" + first.name + "<[^>]*>");
        for (const auto& match : arguments.globalMatch(embeddedText("core/sorts/algorithms/" + ownFile_)))
            addNamedIn(match.captured(), listed);
        QString text = first.text;
        for (std::size_t i = 1; i < listed.size(); ++i) {
            text += "\n\n" + (listed[i]->file == listed[i - 1]->file ? "" : "// From " + listed[i]->file + "\n\n") +
                    listed[i]->text;
            addNamedIn(listed[i]->text, listed);
        }
        return text.toStdString();
    }

private:
    /// Looks in the algorithm's own file first, and then in those that algorithms share.
    const SourceDefinition& holding(const QString& needle) const {
        for (const bool isOwn : {true, false})
            for (const SourceDefinition& definition : sourceDefinitions())
                if ((definition.file == ownFile_) == isOwn && definition.text.contains(needle))
                    return definition;
        throw std::logic_error("no kernel source holds " + needle.toStdString());
    }

    QString ownFile_;
};

} // namespace

std::shared_ptr<const KernelSource> tunedSource(const std::string& algorithm) {
    return std::make_shared<TunedSource>(algorithm);
}

} // namespace sortscope
