#pragma once

#include "core/model/run.h"

#include <array>

namespace sortscope {

/// The longest array that anyone is asked to work on by hand.
inline constexpr u32 maxQuizCells = 64;

/// A worksheet's seed goes by these numbers, so new kinds come last.
enum class QuestionKind : u8 {
    Swaps,
    NextRow,
    Partner,
    CoRank,
    Destination,
    Histogram,
    Scan,
    Sectors,
    Banks,
    WorkAndSpan,
    Launches
};

struct QuestionInfo {
    QuestionKind kind;
    /// As in `--questions`.
    std::string_view name;
    std::string_view title;
    /// Otherwise its prompt holds all that it needs, and the input does not matter.
    bool needsKeys = true;
};

inline constexpr std::array<QuestionInfo, 11> questionKinds = {
    {{QuestionKind::Swaps, "swaps", "Which pairs swap"},
     {QuestionKind::NextRow, "table", "The next row"},
     {QuestionKind::Partner, "partner", "A thread's two indices", false},
     {QuestionKind::CoRank, "co-rank", "A co-rank"},
     {QuestionKind::Destination, "destination", "A key's destination"},
     {QuestionKind::Histogram, "histogram", "A histogram"},
     {QuestionKind::Scan, "scan", "The scan of a histogram", false},
     {QuestionKind::Sectors, "sectors", "Sectors", false},
     {QuestionKind::Banks, "banks", "Bank conflicts", false},
     {QuestionKind::WorkAndSpan, "work-span", "Work and span"},
     {QuestionKind::Launches, "launches", "Launches", false}}};

inline const QuestionInfo& questionInfo(QuestionKind kind) {
    return questionKinds[static_cast<std::size_t>(kind)];
}

/// Throws InputError, listing the names.
QuestionKind parseQuestionKind(std::string_view name);

/// A question on one request to memory lists its indices, so its run may be longer.
constexpr bool isAboutRequest(QuestionKind kind) {
    return kind == QuestionKind::Sectors || kind == QuestionKind::Banks;
}

/// A prediction about one pass. Its answer is read from what the kernels did.
struct Question {
    QuestionKind kind = QuestionKind::NextRow;
    std::shared_ptr<const Outline> outline;
    u32 pass = 0;
    Row before;
    Row after;
    std::string prompt;
    /// How to write the answer: "Two indices".
    std::string form;
    /// The cells of `before` that the question is about, if not all.
    Range focus;
    /// The comparators of the pass, if it is one layer.
    std::vector<WirePair> pairs;
    /// For Swaps, indices into `pairs`. For NextRow, origins. Otherwise the numbers that are asked for.
    std::vector<u32> answer;
    std::string answerText;
    std::string reason;
    /// What it needs beyond the conventions of its run: facts of any GPU, and rules of this algorithm.
    std::vector<std::string> gpuRules;
    std::vector<std::string> sortRules;
    /// A request to memory costs no more than it must, which makes a dull question.
    bool isPlain = false;
};

/// Empty if that kind of question does not suit the pass. The seed picks the thread, the key, the diagonal, the block
/// or the request. Throws InputError for a run of more than maxQuizCells, unless isAboutRequest().
std::optional<Question> makeQuestion(Run& run, u32 pass, QuestionKind kind, u64 seed);

struct Mark {
    bool right = false;
    /// What is wrong with this answer, if anything, and the reason for the right one.
    std::string explanation;
};

/// For Swaps the answer is pairs, as in "0:1 3:2", in either order. Throws InputError, with no mark, for text that is
/// no answer of the right form.
Mark markAnswer(const Question& question, std::string_view answer);

/// A key as the quiz shows it, or "pad".
std::string cellText(const Outline& outline, u32 origin);

/// "3:2".
std::string pairText(WirePair pair);
/// "0:1, 3:2", or "none".
std::string pairsText(const std::vector<WirePair>& pairs);

} // namespace sortscope
