#include "core/recorded/gpu/kernel_name.h"

#include <QRegularExpression>

#include <cxxabi.h>

#include <cstdlib>

namespace sortscope {
namespace {

QString demangled(const std::string& symbol) {
    // Without its prefix, a name such as `f` would be taken for a type.
    const std::unique_ptr<char, decltype(&std::free)> plain(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    return QString::fromUtf8(plain ? plain.get() : symbol.c_str());
}

/// The last word before the parameters that lies in no brackets.
QString lastWordOf(QString signature) {
    signature.remove("(anonymous namespace)");
    QString outside;
    int depth = 0;
    for (const QChar letter : std::as_const(signature)) {
        if (letter == u'(' && depth == 0)
            break;
        depth += letter == u'<';
        if (depth == 0)
            outside += letter;
        depth -= letter == u'>';
    }
    return outside.section(u' ', -1).section(u':', -1);
}

} // namespace

KernelName::KernelName(const std::string& symbol) {
    constexpr int longestName = 100;
    static const QRegularExpression library(R"(\b(thrust|cub|at|c10|xla|cutlass|mgpu)::|^(cupy|triton)_)");
    static const QRegularExpression half(R"(\b(c10::Half|c10::BFloat16|__half|__nv_bfloat16)\b)");
    // One between round brackets is the type of a constant.
    static const QRegularExpression type(
        R"((?<![\w ])\s*(unsigned )?(?:signed )?(char|short|int|long|float|double)\b(?!\)[-\d]))");
    const QString signature = demangled(symbol);
    readable = lastWordOf(signature).left(longestName).toStdString();
    if (readable.empty())
        readable = "kernel";
    isFromLibrary = signature.contains(library);
    hasHalfFloats = signature.contains(half);
    for (const QRegularExpressionMatch& match : type.globalMatch(signature)) {
        static const QStringList words = {"char", "short", "int", "long", "float", "double"};
        const auto place = static_cast<u32>(words.indexOf(match.captured(2)));
        types.push_back(static_cast<KeyType>(place < 4 ? 2 * place + (match.capturedLength(1) > 0) : place + 4));
    }
}

} // namespace sortscope
