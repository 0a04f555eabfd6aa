#include "core/recorded/program/rewrite.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace sortscope {
namespace {

constexpr std::array<std::string_view, 6> allocators = {"cudaMalloc",     "cudaMallocAsync", "cudaMallocManaged",
                                                        "cudaMallocHost", "cudaMallocPitch", "cudaHostAlloc"};

struct CudaToken {
    /// The spaces and comments before it.
    std::string_view gap;
    std::string text;
    /// Which directive it is part of, counted from 1, or 0.
    u32 directive = 0;
};

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter < 0;
}

/// Words, numbers, literals and single signs. The last token is empty.
class CudaLexer {
public:
    explicit CudaLexer(std::string_view source) : source_(source) {}

    std::vector<CudaToken> run() {
        std::vector<CudaToken> tokens;
        u32 directives = 0;
        u32 directive = 0;
        do {
            const std::size_t gap = at_;
            if (skipGap() || tokens.empty())
                directive = startsWith("#") ? ++directives : 0;
            const std::size_t start = at_;
            skipToken(directive != 0 && tokens.size() >= 2 && tokens.back().text == "include" &&
                      tokens.back().directive == directive);
            tokens.push_back(
                {source_.substr(gap, start - gap), std::string(source_.substr(start, at_ - start)), directive});
        } while (!tokens.back().text.empty());
        return tokens;
    }

private:
    bool startsWith(std::string_view text) const { return source_.substr(at_).starts_with(text); }
    void skip(std::size_t letters) { at_ = std::min(at_ + letters, source_.size()); }
    void skipPast(std::string_view end) {
        at_ = std::min(source_.find(end, at_), source_.size());
        skip(end.size());
    }

    /// Returns whether a line ended.
    bool skipGap() {
        bool endsLine = false;
        while (at_ < source_.size()) {
            if (startsWith("/*")) {
                skip(2);
                skipPast("*/");
            } else if (startsWith("//")) {
                while (at_ < source_.size() && !startsWith("\n"))
                    skip(startsWith("\\\n") ? 2 : 1);
            } else if (startsWith("\\\n")) {
                skip(2);
            } else if (std::isspace(static_cast<unsigned char>(source_[at_])) != 0) {
                endsLine |= source_[at_++] == '\n';
            } else {
                break;
            }
        }
        return endsLine;
    }

    void skipToken(bool isHeaderName) {
        if (at_ == source_.size())
            return;
        const std::size_t start = at_;
        const char first = source_[at_++];
        if (first == '"' || first == '\'' || (isHeaderName && first == '<')) {
            // A lone quote, as in prose under #if 0, ends with its line.
            const char last = first == '<' ? '>' : first;
            while (at_ < source_.size() && source_[at_] != last && source_[at_] != '\n')
                skip(source_[at_] == '\\' && !isHeaderName ? 2 : 1);
            skip(startsWith({&last, 1}));
        } else if (isWordLetter(first)) {
            const bool isNumber = first >= '0' && first <= '9';
            while (at_ < source_.size() && (isWordLetter(source_[at_]) || (isNumber && source_[at_] == '\'')))
                ++at_;
            if (source_[at_ - 1] == 'R' && at_ - start <= 3 && startsWith("\"")) {
                const std::size_t mark = at_ + 1;
                skipPast("(");
                skipPast(")" + std::string(source_.substr(mark, std::max(at_ - 1, mark) - mark)) + '"');
            }
        }
    }

    std::string_view source_;
    std::size_t at_ = 0;
};

class CudaRewriter {
public:
    CudaRewriter(std::string_view source, const IncludeResolver& resolve)
        : tokens_(CudaLexer(source).run()), resolve_(resolve) {}

    std::string run() {
        for (std::size_t at = 0; at < tokens_.size(); ++at)
            rewriteAt(at);
        std::string text;
        for (const CudaToken& token : tokens_)
            text.append(token.gap).append(token.text);
        return text;
    }

private:
    static constexpr std::size_t nowhere = std::string::npos;
    /// The longest list of arguments. It keeps a file full of open brackets from taking long.
    static constexpr std::size_t reach = 2000;

    bool has(std::size_t at, std::initializer_list<std::string_view> texts) const {
        return at < tokens_.size() && texts.size() <= tokens_.size() - at &&
               std::ranges::equal(texts, std::span(tokens_).subspan(at, texts.size()), {}, {}, &CudaToken::text);
    }

    /// The first place from `at` on, outside brackets, that has these tokens.
    std::size_t find(std::size_t at, std::initializer_list<std::string_view> texts) const {
        const std::size_t end = std::min(tokens_.size(), at + reach);
        for (int depth = 0; at < end && depth >= 0; ++at) {
            if (depth == 0 && has(at, texts))
                return at;
            if (const std::string& text = tokens_[at].text; text.size() == 1)
                depth += contains("([{", text[0]) - contains(")]}", text[0]);
        }
        return nowhere;
    }

    /// Keeps the columns of what follows.
    void blank(std::size_t begin, std::size_t end) {
        for (CudaToken& token : std::span(tokens_).subspan(begin, end - begin))
            std::ranges::replace_if(
                token.text, [](char letter) { return letter != '\n'; }, ' ');
    }

    std::string joined(std::size_t begin, std::size_t end) const {
        std::string text;
        for (const CudaToken& token : std::span(tokens_).subspan(begin, end - begin))
            text.append(token.gap.empty() ? "" : " ").append(token.text);
        std::ranges::replace(text, '\n', ' ');
        return text;
    }

    void rewriteAt(std::size_t at) {
        std::string& text = tokens_[at].text;
        if (has(at, {"<", "<", "<"}) && !has(at - 1, {"operator"}))
            rewriteLaunch(at);
        else if (has(at, {"#", "include"}) && tokens_[at].directive != 0 && tokens_[at + 2].text.size() > 2)
            rewriteInclude(at);
        else if (std::ranges::find(allocators, text) != allocators.end())
            removeCast(at + 1);
        else if (text == "asm" || text == "__asm" || text == "__asm__")
            rewriteAssembly(at);
        else if (has(at, {"void", "main", "("}))
            text = "int ";
        else if (text == "]")
            // A lambda cannot have an attribute there.
            while (has(at + 1, {"__device__"}) || has(at + 1, {"__host__"}))
                ++at, blank(at, at + 1);
    }

    void rewriteLaunch(std::size_t open) {
        std::size_t close = find(open + 3, {">", ">", ">"});
        if (close == nowhere || tokens_[close].directive != tokens_[open].directive || find(open, {";"}) < close)
            return;
        while (has(close + 3, {">"}))
            ++close;
        const std::string shape = joined(open + 3, close);
        const bool hasArguments = has(close + 3, {"("}) && tokens_[close + 3].directive == tokens_[open].directive;
        const std::size_t end = hasArguments ? find(close + 4, {")"}) : open;
        if (end == nowhere)
            return;
        blank(open, close + 3);
        tokens_[end].text =
            hasArguments ? "), __sortscope::launch(" + shape + ")" : "->* __sortscope::Shape{" + shape + "}";
    }

    void rewriteInclude(std::size_t at) {
        std::string& name = tokens_[at + 2].text;
        if (!contains("\"<", name[0]) || contains(name, '\n'))
            return;
        name = resolve_({name.substr(1, name.size() - 2), name[0] == '"'});
        if (name.empty())
            blank(at, at + 2);
    }

    /// Without the cast to void**, the allocation learns the array's type.
    void removeCast(std::size_t open) {
        if (has(open, {"(", "(", "void", "*", "*", ")", "&"}))
            blank(open + 1, open + 6);
        else if (has(open, {"(", "reinterpret_cast", "<", "void", "*", "*", ">", "(", "&"}))
            blank(open + 1, open + 7);
    }

    void rewriteAssembly(std::size_t at) {
        static const QRegularExpression ptx(
            R"(\.[usbf](8|16|32|64)\b|\b(bar|barrier|membar|fence|cp|prefetch)\.|\b(exit|trap);)");
        const std::size_t open = at + (has(at + 1, {"("}) ? 1 : 2);
        const std::size_t close = has(open, {"("}) ? find(open + 1, {")"}) : nowhere;
        if (close == nowhere || !ptx.match(QString::fromStdString(joined(open, close))).hasMatch())
            return;
        blank(at, close + 1);
        tokens_[at].text = "__sortscope::inlinePtx()";
    }

    std::vector<CudaToken> tokens_;
    const IncludeResolver& resolve_;
};

} // namespace

std::string rewriteCuda(std::string_view source, const IncludeResolver& resolve) {
    return CudaRewriter(source, resolve).run();
}

} // namespace sortscope
