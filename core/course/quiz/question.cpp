#include "core/course/quiz/question.h"

#include "core/base/text.h"
#include "core/course/quiz/gpu_questions.h"
#include "core/keys/dice.h"
#include "core/keys/words.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sortscope {
namespace {

/// Two neighbouring sorted runs, and how many keys of each come before some cut of their merge.
struct Cut {
    Range left;
    Range right;
    u32 fromLeft = 0;
    u32 fromRight = 0;
};

bool isChunkOf(const Row& row, Range range) {
    return std::any_of(row.chunks.begin(), row.chunks.end(), [&](const Chunk& chunk) { return chunk.range == range; });
}

class QuestionMaker {
public:
    QuestionMaker(Run& run, u32 pass, QuestionKind kind, u64 seed)
        : run_(run), outline_(*run.outline()), info_(outline_.passes[pass]),
          dice_(seed), question_{.kind = kind,
                                 .outline = run.outline(),
                                 .pass = pass,
                                 .before = run.row(pass - 1),
                                 .after = run.row(pass)} {
        if (info_.shape == PassShape::Layer)
            layer_ = run.comparators(pass);
        for (const Event& event : layer_)
            question_.pairs.push_back({event.index, event.other});
    }

    std::optional<Question> make() {
        bool made = false;
        switch (question_.kind) {
        case QuestionKind::Swaps: made = askSwaps(); break;
        case QuestionKind::NextRow: made = askNextRow(); break;
        case QuestionKind::Partner: made = askPartner(); break;
        case QuestionKind::CoRank: made = askCoRank(); break;
        case QuestionKind::Destination: made = askDestination(); break;
        case QuestionKind::Histogram: made = askHistogram(question_, run_, dice_); break;
        case QuestionKind::Scan: made = askScan(question_, run_); break;
        case QuestionKind::Sectors: made = askSectors(question_, run_, dice_); break;
        case QuestionKind::Banks: made = askBanks(question_, run_, dice_); break;
        case QuestionKind::WorkAndSpan: made = askWorkAndSpan(question_, run_); break;
        case QuestionKind::Launches: made = askLaunches(question_, dice_); break;
        }
        return made ? std::optional(std::move(question_)) : std::nullopt;
    }

private:
    template <class T>
    T pick(const std::vector<T>& choices) const {
        return choices[dice_.below(static_cast<u32>(choices.size()), question_.pass)];
    }

    std::string keyAt(u32 index) const { return cellText(outline_, question_.before.values[index]); }

    std::string keysIn(const Row& row, Range range) const {
        std::string text;
        for (u32 index = range.begin; index < range.end; ++index)
            text += (text.empty() ? "" : " ") + cellText(outline_, row.values[index]);
        return text;
    }

    std::string swapsInWords() const {
        std::vector<std::string> swaps;
        for (const Event& event : layer_)
            if (event.outcome)
                swaps.push_back(fmt::format("{} finds the key {} at index {} and the key {} at index {}",
                                            pairText({event.index, event.other}), keyAt(event.index), event.index,
                                            keyAt(event.other), event.other));
        return swaps.empty() ? "Every pair is in order already."
                             : fmt::format("Only pairs that are out of order swap: {}.", fmt::join(swaps, "; "));
    }

    bool askSwaps() {
        std::vector<WirePair> swapped;
        for (u32 i = 0; i < layer_.size(); ++i) {
            if (layer_[i].outcome) {
                question_.answer.push_back(i);
                swapped.push_back(question_.pairs[i]);
            }
        }
        question_.prompt = fmt::format("A comparator a:b compares the keys at the indices a and b, and sends the {1} "
                                       "to index a. Which of the comparators {0} swap?",
                                       pairsText(question_.pairs), outline_.spec.firstKey());
        question_.form = "The comparators that swap, as pairs of indices, or none";
        question_.answerText = pairsText(swapped);
        question_.reason = swapsInWords();
        return !layer_.empty();
    }

    bool askNextRow() {
        const bool listsPairs = !layer_.empty() && !algorithmOf(outline_).rulesGivePairs;
        question_.prompt = fmt::format("{}{}. What is the array after this pass?", info_.purpose,
                                       listsPairs ? ", with the comparators " + pairsText(question_.pairs) : "");
        question_.form = fmt::format("The keys in all {} cells, from index 0 on{}", outline_.length,
                                     outline_.length > outline_.n ? ", with pad for padding" : "");
        question_.answer = question_.after.values;
        question_.answerText = keysIn(question_.after, {0, outline_.length});
        question_.reason = layer_.empty() ? info_.purpose + '.' : swapsInWords();
        return outline_.length > 0 && movesElements(info_.shape);
    }

    bool askPartner() {
        if (layer_.empty() || !algorithmOf(outline_).rulesGivePairs)
            return false;
        // Thread 0 would be too easy.
        const Event event = pick(std::vector(layer_.begin() + (layer_.size() > 1 ? 1 : 0), layer_.end()));
        const u32 t = event.block * info_.launch.threads + event.thread;
        const u32 low = lesser(event.index, event.other);
        const u32 stride = greater(event.index, event.other) - low;
        question_.prompt = fmt::format("At which two indices are the keys that thread {} compares?", t);
        question_.form = "Two indices";
        question_.answer = {low, low + stride};
        question_.answerText = fmt::format("{} and {}", low, low + stride);
        question_.reason =
            stride == 1
                ? fmt::format("Each thread takes two neighbours, from index {0} on, so thread {1} starts at index 2 "
                              "\u00D7 {1}{2} = {3}.",
                              low - 2 * t, t, low > 2 * t ? " + 1" : "", low)
                : fmt::format("p = 2 \u00D7 {0} - ({0} mod {1}) = {2}, and the other index is p + {1} = {3}.", t,
                              stride, low, low + stride);
        question_.reason += fmt::format(" The {} goes to index {}.", outline_.spec.firstKey(), event.index);
        return true;
    }

    /// Those that the pass's binary searches found or, for a merge, all that its result shows.
    std::vector<Cut> cuts() const {
        std::vector<Cut> found;
        if (info_.shape == PassShape::Split)
            for (const MergeSplit& split : run_.frame(question_.pass, Viewport::everything()).splits)
                if (isChunkOf(question_.before, split.left) && isChunkOf(question_.before, split.right) &&
                    split.left.end == split.right.begin)
                    found.push_back({split.left, split.right, split.fromLeft, split.fromRight});
        const std::vector<Chunk>& runs = question_.before.chunks;
        for (std::size_t i = 0; info_.shape == PassShape::Merge && i + 1 < runs.size(); ++i) {
            Cut cut{runs[i].range, runs[i + 1].range};
            const Range whole{cut.left.begin, cut.right.end};
            if (runs[i].role == ChunkRole::Open || runs[i + 1].role == ChunkRole::Open ||
                !isChunkOf(question_.after, whole))
                continue;
            for (u32 index = whole.begin; index < whole.end; ++index) {
                const bool fromLeft =
                    cut.fromLeft < cut.left.size() &&
                    question_.before.values[cut.left.begin + cut.fromLeft] == question_.after.values[index];
                ++(fromLeft ? cut.fromLeft : cut.fromRight);
                found.push_back(cut);
            }
        }
        std::erase_if(found, [](const Cut& cut) {
            const u32 diagonal = cut.fromLeft + cut.fromRight;
            return diagonal < 2 || diagonal + 2 > cut.left.size() + cut.right.size();
        });
        return found;
    }

    bool askCoRank() {
        const std::vector<Cut> choices = cuts();
        if (choices.empty())
            return false;
        const auto [left, right, i, j] = pick(choices);
        question_.focus = {left.begin, right.end};
        question_.prompt = fmt::format(
            "The left run has the indices {} to {}, and the right run {} to {}. Merge only these two runs, and stop "
            "when you have written {} keys. How many of them came from the left run, and how many from the right run?",
            left.begin, left.end - 1, right.begin, right.end - 1, i + j);
        question_.form = "Two counts of keys, the left run's first";
        question_.answer = {i, j};
        question_.answerText = fmt::format("({}, {})", i, j);
        const auto taken = [&](Range run, u32 count) {
            return count == 0 ? "no key"
                              : (count == 1 ? "the key " : "the keys ") +
                                    keysIn(question_.before, {run.begin, run.begin + count});
        };
        question_.reason = fmt::format("The left run gives {}, and the right run gives {}. No key that is left "
                                       "over comes before them, and the left run wins ties.",
                                       taken(left, i), taken(right, j));
        return true;
    }

    /// A sheet does not show where the tasks of a recursive sort lie.
    std::string taskSentence(u32 index) const {
        const TaskTree tree = run_.tasks(Viewport::everything());
        for (const Task& task : tree.tasks) {
            if (task.range.contains(index) && tree.queues[task.queue].passes.contains(question_.pass))
                return fmt::format(" Its task has the indices {} to {}.", task.range.begin, task.range.end - 1);
        }
        return "";
    }

    bool askDestination() {
        if (info_.shape != PassShape::Scatter)
            return false;
        const std::vector<u32>& after = question_.after.values;
        std::vector<std::pair<u32, u32>> moves;
        for (u32 from = 0; from < outline_.length; ++from)
            if (after[from] != question_.before.values[from])
                moves.emplace_back(
                    from, static_cast<u32>(std::find(after.begin(), after.end(), question_.before.values[from]) -
                                           after.begin()));
        if (moves.empty())
            return false;
        const auto [from, to] = pick(moves);
        question_.focus = {from, from + 1};
        question_.prompt =
            fmt::format("{}. The key at index {} is {}.{} At which index of the array is that key after this pass?",
                        info_.purpose, from, keyAt(from), taskSentence(from));
        question_.form = "One index";
        question_.answer = {to};
        question_.answerText = std::to_string(to);
        for (const Chunk& bucket : question_.after.chunks)
            if (bucket.range.contains(to))
                question_.reason =
                    fmt::format("Its bucket{} starts at index {}, and it has {} ahead of it there: {} + {} = {}.",
                                bucket.label.empty() ? "" : " (named " + bucket.label + ")", bucket.range.begin,
                                withNumbers("{} key{s}", {to - bucket.range.begin}), bucket.range.begin,
                                to - bucket.range.begin, to);
        return true;
    }

    Run& run_;
    const Outline& outline_;
    const PassInfo& info_;
    Dice dice_;
    Question question_;
    std::vector<Event> layer_;
};

} // namespace

QuestionKind parseQuestionKind(std::string_view name) {
    std::vector<std::string_view> names;
    for (const QuestionInfo& info : questionKinds) {
        if (info.name == name)
            return info.kind;
        names.push_back(info.name);
    }
    throw InputError(
        fmt::format("there is no kind of question {}; the kinds are {}", quoteToken(name), fmt::join(names, ", ")));
}

std::string cellText(const Outline& outline, u32 origin) {
    if (outline.isPadding(origin))
        return "pad";
    const std::string text = outline.data().text(origin);
    return outline.data().words ? quotedWord(text) : text;
}

std::string pairText(WirePair pair) {
    return fmt::format("{}:{}", pair.first, pair.last);
}

std::string pairsText(const std::vector<WirePair>& pairs) {
    std::string text;
    for (const WirePair pair : pairs)
        text += (text.empty() ? "" : ", ") + pairText(pair);
    return pairs.empty() ? "none" : text;
}

std::optional<Question> makeQuestion(Run& run, u32 pass, QuestionKind kind, u64 seed) {
    if (run.outline()->length > maxQuizCells && !isAboutRequest(kind))
        throw InputError(withNumbers("questions are for up to {} keys, not {}", {maxQuizCells, run.outline()->n}));
    if (pass == 0 || pass > run.outline()->lastPass())
        return std::nullopt;
    return QuestionMaker(run, pass, kind, seed).make();
}

} // namespace sortscope
