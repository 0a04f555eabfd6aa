#pragma once

#include "core/model/run.h"

#include <array>

namespace sortscope {

/// The longest array that anyone is asked to work on by hand.
inline constexpr u32 maxQuizCells = 64;

enum class QuestionKind : u8 { Swaps, NextRow, Partner, CoRank, Destination };

inline constexpr std::array<QuestionKind, 5> questionKinds = {
    QuestionKind::Swaps, QuestionKind::NextRow, QuestionKind::Partner, QuestionKind::CoRank, QuestionKind::Destination};

/// "Which pairs swap".
std::string_view questionTitle(QuestionKind kind);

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
    /// For Swaps, indices into `pairs`. For NextRow, origins. Otherwise the one or two numbers that are asked for.
    std::vector<u32> answer;
    std::string answerText;
    std::string reason;
};

/// Empty if that kind of question does not suit the pass. The seed picks the thread, the key or the diagonal. Throws
/// InputError for a run of more than maxQuizCells.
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
