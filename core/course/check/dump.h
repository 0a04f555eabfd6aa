#pragma once

#include "core/base/progress.h"
#include "core/files/input/raw_input.h"
#include "core/keys/dataset.h"

#include <map>
#include <optional>

namespace sortscope {

/// One array as a program printed it. Its cells are offsets into Dump::text.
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
    RawInput text;
    char decimalMark = '.';
    /// Where the keys are words: each one, with its key.
    std::map<std::string, u32, std::less<>> words;
    /// Never empty.
    std::vector<DumpRow> rows;
    /// Lines that hold numbers but no array: "Sorting 16 keys".
    std::vector<u32> skippedLines;
    /// The first row counts up from 0 or 1 and has no label, so it may only number the columns.
    bool mayHaveHeader = false;

    void setWords(const std::vector<std::string>& inOrder);
    /// The text from an offset to the next separator.
    std::string_view cell(u32 offset) const;
    bool isSeparator(char c) const;
    InputError errorAt(const DumpRow& row, std::string_view message) const;
};

/// A row has one cell for each key, or for each key and each cell of padding.
struct DumpWidth {
    u32 n = 0;
    u32 length = 0;
    /// See Dataset::words.
    std::shared_ptr<const std::vector<std::string>> words = nullptr;
};

/// Reads rows of text, CSV, .npy or one of our traces: see docs/check.md. Without a width, the rows have the one that
/// most of the numbers suggest. `skipsHeader` drops a first row that may be one. Throws InputError, naming the line.
Dump readDump(const RawInput& source, std::optional<DumpWidth> width = {}, bool skipsHeader = false,
              const Progress& progress = {});

/// The first row as an input, for a check that is given no other.
Dataset firstRowAsInput(const Dump& dump, std::optional<KeyType> type = {});

bool isPaddingMark(std::string_view text);

/// The share of the cells of the longer row that the other has too, in any order. For very long rows, 1 or 0.5.
double sharedCells(const Dump& dump, std::span<const u32> a, std::span<const u32> b);

/// The part of readDump that finds the rows in Dump::text.
void readDumpLines(Dump& dump, std::optional<DumpWidth> width, const Progress& progress);

} // namespace sortscope
