#include "core/course/network/read.h"

#include "core/files/input/raw_input.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace sortscope {
namespace {

/// Finds the comparators in a text. What is not part of the network is blanked, so that errors keep their place.
class NetworkReader {
public:
    NetworkReader(std::string_view text, const NetworkReadOptions& options)
        : text_(QString::fromUtf8(text)), base_(options.oneBased ? 1 : 0), wires_(options.wires) {}

    Network read() {
        static const QRegularExpression statedWires(R"re("N"\s*:\s*(\d+)|^(?:#|//) (\d+) wires\s*$)re",
                                                    QRegularExpression::MultilineOption);
        static const QRegularExpression comments(R"(#(?:[^\n\\]++|\\\r?\n|\\)*+|//[^\n]*|/\*[\s\S]*?\*/|\x{FEFF})");
        static const QRegularExpression jsonObject(R"(^\s*\{\s*")");
        if (const auto stated = statedWires.match(text_); !wires_ && stated.hasMatch())
            wires_ = stated.captured(stated.lastCapturedIndex()).toUInt();
        const bool definesSwap = text_.contains(u"#define SWAP");
        blankAll(comments);

        if (text_.contains(jsonObject)) {
            keepJsonList();
            readPairs();
        } else if (!readCalls() && !definesSwap) {
            blankHeadings();
            readPairs();
        }
        if (pairs_.empty() && !wires_)
            throw InputError("found no comparator: write them as 0:1,2:3 or [(0,1),(2,3)] or SWAP(0,1);");
        return scheduleNetwork(wires_.value_or(highest_ + 1), pairs_);
    }

private:
    [[noreturn]] void fail(qsizetype at, const std::string& what) const {
        const QStringView before = QStringView(text_).left(at);
        throw InputError(
            fmt::format("line {}, column {}: {}", before.count(u'\n') + 1, at - before.lastIndexOf(u'\n'), what));
    }

    [[noreturn]] void failAtToken(qsizetype at) const {
        static const QRegularExpression token(R"([\[(][^\[\]()\n]{0,24}[\])]|\w+\([^\n;]{0,24}|\S[^\s,;]{0,23})");
        fail(at, fmt::format("\"{}\" is not a comparator, which joins two wires, as in 0:1 or (0,1) or SWAP(0,1)",
                             token.match(text_, at).captured().toStdString()));
    }

    void blank(qsizetype begin, qsizetype end) {
        for (qsizetype i = begin; i < end; ++i)
            if (text_[i] != u'\n')
                text_[i] = u' ';
    }

    void blankAll(const QRegularExpression& pattern) {
        for (const QRegularExpressionMatch& match : pattern.globalMatch(text_))
            blank(match.capturedStart(), match.capturedEnd());
    }

    /// A title above the first comparator, and labels such as "Layer 2:" or "network =".
    void blankHeadings() {
        static const QRegularExpression title(
            R"(\A(?:\s*+(?=\p{L}{3})(?![^\n]*(?:\d ?: ?\d|[\[(]\s*\d+\s*,))[^\n]*+(?<![\[({])\n)+)");
        static const QRegularExpression label(R"(^[ \t]*\p{L}{2}[\w ]*=|^[ \t]*\p{L}{2}[\p{L} ]*\d*:(?=\s))",
                                              QRegularExpression::MultilineOption);
        blankAll(title);
        blankAll(label);
    }

    /// SorterHunter's "L", "D" and "symmetric" follow from the list, so a file whose list was edited still opens.
    void keepJsonList() {
        static const QRegularExpression list(R"re("nw"\s*:([^"}]*)["}])re");
        const auto match = list.match(text_);
        if (!match.hasMatch())
            throw InputError("this JSON has no complete \"nw\" list of comparators");
        blank(match.capturedEnd(1), text_.size());
        blank(0, match.capturedStart(1));
    }

    u32 wireAt(const QRegularExpressionMatch& match, int group) {
        const std::string written = match.captured(group).toStdString();
        const u32 limit = wires_.value_or(Network::maxWires);
        bool fits = false;
        const u32 number = match.captured(group).toUInt(&fits);
        if (fits && number < base_)
            fail(match.capturedStart(group), "there is no wire 0 when the wires are numbered from 1");
        if (!fits || number - base_ >= limit)
            fail(match.capturedStart(group),
                 fmt::format("there is no wire {}: {} {} wires, numbered from {}", written.substr(0, 24),
                             wires_ ? "this network has" : "a network has at most", limit, base_));
        highest_ = greater(highest_, number - base_);
        return number - base_;
    }

    /// The match's groups 1 and 2 are the wires.
    void add(const QRegularExpressionMatch& match) {
        const WirePair pair{wireAt(match, 1), wireAt(match, 2)};
        if (pair.first == pair.last)
            fail(match.capturedStart(), fmt::format("a comparator joins wire {} to itself", pair.first + base_));
        pairs_.push_back(pair);
    }

    QRegularExpressionMatch matchAt(const QRegularExpression& pattern, qsizetype at) const {
        return pattern.match(text_, at, QRegularExpression::NormalMatch,
                             QRegularExpression::AnchorAtOffsetMatchOption |
                                 QRegularExpression::DontCheckSubjectStringMatchOption);
    }

    /// Source code: every call of a swap is a comparator. Returns whether there was one.
    bool readCalls() {
        static const QRegularExpression call(R"((?<!void )(?<![\w:])\w*swap\w*\s*\()",
                                             QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression arguments(
            R"(\w+\s*\(\s*(?:[A-Za-z_]\w*\s*,\s*)?(?:\w+\[)?(\d+)\]?\s*,\s*(?:\w+\[)?(\d+)\]?\s*\))");
        for (auto calls = call.globalMatch(text_); calls.hasNext();) {
            const qsizetype at = calls.next().capturedStart();
            const auto match = matchAt(arguments, at);
            if (!match.hasMatch())
                failAtToken(at);
            add(match);
            blank(at, match.capturedEnd());
        }
        // A misspelt call, or a pair in another notation, must not drop out of the network unseen.
        static const QRegularExpression stray(R"(\w*\(\s*\d+\s*,\s*\d+\s*\)|\d+:\d+)");
        if (const auto match = stray.match(text_); !pairs_.empty() && match.hasMatch())
            fail(match.capturedStart(),
                 fmt::format("\"{}\" stands among calls of SWAP but is not one", match.captured().toStdString()));
        return !pairs_.empty();
    }

    void readPairs() {
        static const QRegularExpression pair(R"((?|(\d+) ?: ?(\d+)(?![\w:.])|[\[({]\s*(\d+)[\s,]+(\d+)\s*[\])}])"
                                             R"(|^[ \t]*(\d+)[ \t,;]+(\d+)[ \t\r]*$))",
                                             QRegularExpression::MultilineOption);
        static const QRegularExpression notAPair(R"([\[({][\s,]*\d[\s\d,]*[\])}])");
        std::vector<qsizetype> open;
        for (qsizetype at = 0; at < text_.size();) {
            if (const auto match = matchAt(pair, at); match.hasMatch()) {
                add(match);
                at = match.capturedEnd();
                continue;
            }
            const QChar next = text_[at];
            if (QStringView(u"[({").contains(next) && !matchAt(notAPair, at).hasMatch())
                open.push_back(at);
            else if (QStringView(u"])}").contains(next) && !open.empty())
                open.pop_back();
            else if (!next.isSpace() && next != u',' && next != u';')
                failAtToken(at);
            ++at;
        }
        if (!open.empty())
            fail(open.back(), "this bracket is never closed, so the network may be cut short");
    }

    QString text_;
    u32 base_;
    std::optional<u32> wires_;
    u32 highest_ = 0;
    std::vector<WirePair> pairs_;
};

} // namespace

Network parseNetwork(std::string_view text, const NetworkReadOptions& options) {
    if (text.size() > maxNetworkBytes)
        throw InputError("this is too long for a network, whose text is at most 1 MiB");
    return NetworkReader(text, options).read();
}

Network readNetworkFile(const std::string& path, const NetworkReadOptions& options) {
    const RawInput source = RawInput::file(path).decoded();
    try {
        return parseNetwork(source.bytes(), options);
    } catch (const InputError& error) {
        throw source.error(error.what());
    }
}

} // namespace sortscope
