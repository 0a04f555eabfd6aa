#pragma once

#include "core/base/progress.h"
#include "core/input/source.h"
#include "core/keys/dataset.h"

#include <optional>

namespace sortscope {

struct ReadOptions {
    /// Without it, integers take the first of int32, int64 and uint64 that holds them all, and anything else float64.
    std::optional<KeyType> type;
    /// A table's columns, by name in any letter case or by number from 1. The key column may be left empty where only
    /// one column holds numbers.
    std::string column;
    std::string labelColumn;
    /// '.' or ','. Without it the numbers themselves must show which it is.
    std::optional<char> decimalMark;
    /// Is told which lines were taken for a title or a header, unless `column` named it.
    std::function<void(std::string_view message)> notify;
};

/// Reads a list, a table, a JSON array, a NumPy file or raw binary. Throws InputError, naming the token and its place.
Dataset readKeys(const Source& source, const ReadOptions& options = {}, const Progress& progress = {});

/// The start of a table, for choosing its columns.
struct TablePreview {
    struct Column {
        /// From the header; empty where there is none.
        std::string name;
        bool numeric = false;
    };

    std::vector<Column> columns;
    /// The first rows below the header, each with one cell for each column.
    std::vector<std::vector<std::string>> rows;
};

/// Empty where the source is no table of two or more columns, so that there is nothing to choose. Cheap at any size.
/// Throws InputError.
std::optional<TablePreview> previewTable(const Source& source, u32 maxRows = 20);

} // namespace sortscope
