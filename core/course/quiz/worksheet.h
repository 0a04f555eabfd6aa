#pragma once

#include "core/course/quiz/question.h"

namespace sortscope {

struct WorksheetRequest {
    static constexpr u32 minKeys = 4;
    static constexpr u32 maxVariants = 500;

    /// If it has data, variant 1 sorts that, and the others the same keys in other orders.
    RunSpec spec;
    /// Otherwise each variant gets keys of its own.
    std::string shape = "small";
    /// By default, a size that suits the algorithm and a sheet of paper.
    std::optional<u32> n;
    KeyType type = KeyType::Int32;
    u64 seed = 1;
    u32 variants = 1;
    /// By default, the algorithms' titles.
    std::string title;
    /// More algorithms for the same sheet. Their keys and direction are those of `spec`.
    std::vector<RunSpec> others;
    /// By default, all that suit an algorithm.
    std::vector<QuestionKind> kinds;
};

/// What a sheet asks about one algorithm.
struct SheetPart {
    /// Of the table's run, whose conventions hold for the whole part.
    std::shared_ptr<const Outline> outline;
    /// The table to fill in: NextRow questions on the passes of one run.
    std::vector<Question> table;
    /// Short questions. Each is on a run of its own, so that none gives away another's answer.
    std::vector<Question> questions;
};

/// One student's sheet.
using Variant = std::vector<SheetPart>;

struct Worksheet {
    std::string title;
    u64 seed = 0;
    std::vector<Variant> variants;
};

u32 defaultWorksheetKeys(const RunSpec& spec);

/// The same request gives the same sheets everywhere, and asking for more variants leaves the first ones as they were.
/// Throws InputError where it cannot find inputs that differ and are worth sorting, or no algorithm has a kind of
/// question that was asked for.
Worksheet makeWorksheet(const WorksheetRequest& request, const std::shared_ptr<Backend>& backend,
                        const Progress& progress = {});

} // namespace sortscope
