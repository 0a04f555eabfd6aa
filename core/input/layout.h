#pragma once

#include "core/input/read.h"
#include "core/input/records.h"

namespace sortscope {

/// How a text without brackets is arranged, as its first rows show it.
struct TextLayout {
    /// From the first row of data to the end.
    std::string_view body;
    /// Every number in the body is a key. Otherwise it is a table, and the rest applies.
    bool isList = true;
    char delimiter = RecordReader::wholeLines;
    bool hasHeader = false;
    std::vector<TablePreview::Column> columns;
};

/// A row is taken for a title or a header only where it can hardly be a mistyped row of data.
TextLayout findLayout(const Source& source, const ReadOptions& options);

/// Compares in any letter case.
bool sameColumnName(std::string_view a, std::string_view b);

} // namespace sortscope
