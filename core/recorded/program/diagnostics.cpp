#include "core/recorded/program/diagnostics.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

constexpr std::string_view useRecord =
    "which `sortscope run` cannot follow on a CPU. On a machine with a GPU, build the program with nvcc and use "
    "`sortscope record`";

std::string formatDiagnostics(const std::vector<Diagnostic>& errors) {
    std::string text;
    for (const Diagnostic& error : errors) {
        if (error.line > 0)
            text += error.column > 0 ? fmt::format("{}:{}:{}: ", error.file, error.line, error.column)
                                     : fmt::format("{}:{}: ", error.file, error.line);
        text += fmt::format("error: {}\n", error.message);
        if (error.line > 0)
            text += fmt::format("{:5} | {}\n", error.line, error.sourceText);
        if (error.column > 0) {
            QString indent = QString::fromStdString(error.sourceText.substr(0, error.column - 1));
            text += fmt::format("      | {}^\n", indent.replace(QRegularExpression("[^\t]"), " ").toStdString());
        }
    }
    return text.substr(0, text.size() - 1);
}

void place(Diagnostic& error, const SourceFile& file, u32 line, u32 column) {
    error.file = file.name;
    error.line = line;
    error.sourceText = QString::fromStdString(file.text).section('\n', line - 1, line - 1).toStdString();
    // A launch's shape has moved behind its arguments.
    error.column = column <= error.sourceText.size() + 1 ? column : 0;
}

/// Once it is missed, every other error follows from that.
std::optional<Diagnostic> missedLibrary(const std::vector<Diagnostic>& errors, const ProgramSources& sources) {
    static const QRegularExpression use(R"(\b(thrust|cub|cuda)(\s*::|'|;))");
    if (!sources.includesGpuLibrary)
        return std::nullopt;
    for (Diagnostic error : errors) {
        if (const auto found = use.match(QString::fromStdString(error.sourceText + error.message)); found.hasMatch()) {
            const QString name = found.captured(1);
            error.message = fmt::format("this uses {}, {}",
                                        name == "thrust" ? "Thrust"
                                        : name == "cub"  ? "CUB"
                                                         : "libcu++",
                                        useRecord);
            return error;
        }
    }
    return std::nullopt;
}

void explain(Diagnostic& error) {
    static const QRegularExpression toolkitName(
        R"((undeclared identifier|unknown type name|no template named) '((cuda|cu|nvtx)[A-Z]\w*|CU[a-z_]\w*|cublas\w+|curand\w+|tex[123]D\w*|texture|__half\w*|half2?)')");
    if (contains(error.message, "inline PTX"))
        error.message = fmt::format("this is inline PTX, {}", useRecord);
    else if (error.message.ends_with("file not found"))
        error.message += ". Put it beside the program, or name its folder with -I";
    else if (toolkitName.match(QString::fromStdString(error.message)).hasMatch() &&
             !contains(error.message, "did you mean"))
        error.message += fmt::format(". If it is spelt right, it is a part of the Toolkit {}", useRecord);
}

} // namespace

BuildError::BuildError(std::vector<Diagnostic> errors)
    : InputError(formatDiagnostics(errors)), diagnostics(std::move(errors)) {}

std::vector<Diagnostic> readDiagnostics(std::string_view printed, const ProgramSources& sources) {
    static const QRegularExpression pattern(R"(^(?:(.*?):(\d+):(\d+): )?(?:clang\S*: )?(?:fatal )?(error|note): (.*)$)",
                                            QRegularExpression::MultilineOption);
    std::vector<Diagnostic> errors;
    for (const QRegularExpressionMatch& match :
         pattern.globalMatch(QString::fromUtf8(printed.data(), std::ssize(printed)))) {
        const std::string message = match.captured(5).toStdString();
        if (match.captured(4) == "error" && !message.starts_with("too many errors"))
            errors.push_back({.message = message});
        const auto file = std::ranges::find(sources.files, match.captured(1).toStdString(), &SourceFile::name);
        if (!errors.empty() && errors.back().line == 0 && file != sources.files.end())
            place(errors.back(), *file, match.captured(2).toUInt(), match.captured(3).toUInt());
    }
    if (const auto missed = missedLibrary(errors, sources))
        return {*missed};
    errors.erase(std::unique(errors.begin(), errors.end()), errors.end());
    std::ranges::for_each(errors, explain);
    if (errors.empty())
        errors.push_back({.message = fmt::format("the compiler failed: {}", printed.substr(0, 2000))});
    return errors;
}

} // namespace sortscope
