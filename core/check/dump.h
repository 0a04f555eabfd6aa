#pragma once

#include "core/base/progress.h"
#include "core/input/number.h"
#include "core/input/source.h"

#include <unordered_map>

namespace sortscope {

struct DumpToken {
    std::string text;
    /// Empty for a mark that stands for padding.
    std::optional<Number> number;
};

/// One array as a program printed it. Its cells are indices into Dump::tokens.
struct DumpRow {
    /// Counted from 1.
    u32 line = 0;
    /// What stood before the numbers: "k=4 j=2".
    std::string label;
    std::vector<u32> keys;
    /// What rides along with each key, or empty.
    std::vector<u32> values;
};

/// The arrays that a program printed while it sorted.
struct Dump {
    std::string name;
    /// What DumpRow::line counts: "line" or "row".
    std::string_view lineNoun;
    std::vector<DumpToken> tokens;
    /// Never empty.
    std::vector<DumpRow> rows;
    /// Lines that hold numbers but no array: "Sorting 16 keys".
    std::vector<u32> skippedLines;

    InputError errorAt(const DumpRow& row, std::string_view message) const;
};

/// A row has one cell for each key, or for each key and each cell of padding.
struct DumpWidth {
    u32 n = 0;
    u32 length = 0;
};

/// Reads rows of text, CSV, .npy or one of our traces: see docs/check.md. Without a width, the rows have the one that
/// most of the numbers suggest. Throws InputError, naming the line.
Dump readDump(const Source& source, std::optional<DumpWidth> width = {}, const Progress& progress = {});

/// The first row as an input, for a check that is given no other.
Dataset firstRowAsInput(const Dump& dump, std::optional<KeyType> type = {});

/// Gives each distinct text one place in Dump::tokens.
class DumpTokens {
public:
    explicit DumpTokens(Dump& dump) : dump_(dump) {}

    /// `none` for a word, which is neither a number nor a mark of padding.
    u32 find(std::string_view text, char decimalMark = '.');

    bool isNumber(u32 token) const { return isNumber_[token]; }

private:
    struct Slot {
        u64 packed = 0;
        u32 token = none;
    };

    u32 add(std::string_view text, char decimalMark);
    Slot& slotOf(u64 packed);

    Dump& dump_;
    std::vector<bool> isNumber_;
    /// Short numbers, packed into a word. A million distinct keys then cost one cache miss a cell, and not four.
    std::vector<Slot> slots_ = std::vector<Slot>(64);
    std::size_t usedSlots_ = 0;
    std::unordered_map<std::string, u32> others_;
};

/// The part of readDump that reads free-form text.
void readDumpLines(const Source& text, std::optional<DumpWidth> width, Dump& dump, const Progress& progress);

} // namespace sortscope
