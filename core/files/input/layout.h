#pragma once

#include "core/files/input/read.h"
#include "core/files/input/records.h"

namespace sortscope {

/// How a text is arranged, as its first rows show it.
struct TextLayout {
    /// From the first row of data to the last.
    std::string_view body;
    /// Empty for a list, in which every token is a key.
    std::vector<TablePreview::Column> columns;
    Dialect dialect;
    bool hasHeader = false;
    bool bracketed = false;
    /// Where the first row may be a header or hold keys: the cell or line that raises the doubt.
    std::string_view doubtfulHeader;
    /// The delimiter may stand inside numbers, as in 1,5 or 1 234.
    bool doubtfulDelimiter = false;
};

/// A layout, with the text that it points into.
struct LaidOutText {
    RawInput text;
    TextLayout layout;
};

/// Applies the rules of docs/input.md. It decides nothing that is in doubt, but notes the doubt.
TextLayout findLayout(const RawInput& source, const ReadOptions& options);

/// Gives each column its kind, by its name and its first rows.
void classifyColumns(TextLayout& layout);

} // namespace sortscope
