#pragma once

#include "core/base/progress.h"
#include "core/files/input/raw_input.h"
#include "core/keys/dataset.h"

#include <optional>

namespace sortscope {

struct ReadOptions {
    /// Without it, integers take the first of int32, int64 and uint64 that holds them all, and anything else float64.
    std::optional<KeyType> type;
    /// A table's columns, by name in any letter case or by number from 1.
    std::string column;
    std::string labelColumn;
    /// '.' or ','. Without it the numbers themselves must show which it is.
    std::optional<char> decimalMark;
    /// Every cell is a key.
    bool list = false;
    /// The lines that hold keys, from 1. With it, no line among them is taken for a header, a count or a total.
    std::optional<Range> lines;
    /// Reading stops after this many keys.
    u32 mostKeys = none;
    /// Is told which column and how many rows were taken.
    std::function<void(std::string_view message)> notify;

    /// As the command line does: set("--lines", "2-"). Throws InputError for a bad value.
    void set(std::string_view option, std::string_view value);
};

/// One way to read an input.
struct Reading {
    /// "without line 1", "--lines" and "2-".
    std::string words;
    std::string option;
    std::string value;
    /// What it gives, as "30 10 20 ...". Empty if it is refused for another reason.
    std::string firstKeys;
};

/// The input cannot say how it is meant, and the user has to choose.
struct AmbiguousInput : InputError {
    AmbiguousInput(const InputError& question, std::vector<Reading> ways);

    /// The message without the readings.
    std::string doubt;
    std::vector<Reading> readings;
};

/// Reads a list, a table, JSON, a NumPy file or raw binary. Throws InputError, naming the token and its place.
Dataset readKeys(const RawInput& source, const ReadOptions& options = {}, const Progress& progress = {});

/// The start of a table, for choosing its columns.
struct TablePreview {
    struct Column {
        /// `RowNames` are what a program prints before each row. `Ids` count the rows, or are named so.
        enum class Kind : u8 { Text, Numbers, Ids, RowNames, Units };

        /// From the header; empty where there is none.
        std::string name;
        Kind kind = Kind::Text;

        bool numeric() const { return kind == Kind::Numbers || kind == Kind::Ids; }
        bool operator==(const Column&) const = default;
    };

    std::vector<Column> columns;
    /// The first rows below the header, each with one cell for each column.
    std::vector<std::vector<std::string>> rows;
};

/// Empty where the source is no table of two or more columns, so that there is nothing to choose. Throws InputError.
std::optional<TablePreview> previewTable(const RawInput& source, const ReadOptions& options = {}, u32 maxRows = 20);

} // namespace sortscope
