#include "ui/scene/syntax.h"

#include <QRegularExpression>

#include <algorithm>

namespace sortscope {

std::vector<Token> tokensOf(const QString& line, bool& isInComment) {
    // Its groups are in the order of Token.
    static const QRegularExpression pattern(
        R"re((//.*|/\*.*?(?:\*/|$))|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.\w*)')|(#\s*\w+|\b(?:auto|bool|break|case|char|)re"
        R"re(class|const|constexpr|continue|default|delete|do|double|else|enum|extern|false|float|for|if|int|long|new|)re"
        R"re(nullptr|short|size_t|sizeof|typedef|unsigned|volatile|__(?:constant|device|global|host|managed|shared)__|)re"
        R"re(inline|namespace|private|public|return|static|struct|switch|template|true|typename|u16|u32|u64|using|void|)re"
        R"re(while|DEVICE|HOST_DEVICE|UNROLL)\b)|(\b\d[\w']*)|(<<<|>>>|\b(?:threadIdx|blockIdx|blockDim|gridDim|)re"
        R"re(__syncthreads|__\w+_sync|__syncwarp|atomic[A-Z]\w*|)re"
        R"re(block\.(?:step|withoutBarrier|warpByWarp|barrier)|thread\.(?:load|store))\b))re");
    const QString text = std::exchange(isInComment, false) ? "/*" + line : line;
    std::vector<Token> tokens(text.size());
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        std::fill_n(tokens.begin() + match.capturedStart(), match.capturedLength(),
                    static_cast<Token>(match.lastCapturedIndex()));
        isInComment = match.capturedView().startsWith(u"/*") && !match.capturedView().mid(2).endsWith(u"*/");
    }
    tokens.erase(tokens.begin(), tokens.end() - line.size());
    return tokens;
}

QColor colorOf(const Theme& colors, Token token) {
    switch (token) {
    case Token::Comment: return colors.muted;
    case Token::String: return colors.settled;
    case Token::Keyword: return colors.focus;
    case Token::Number: return colors.selection;
    case Token::Parallel: return colors.action;
    case Token::Plain: break;
    }
    return colors.ink;
}

} // namespace sortscope
