#pragma once

#include "core/course/check/dump.h"

namespace sortscope {

/// Cells that follow each other with no word between them.
struct CellRun {
    const char* begin = nullptr;
    const char* end = nullptr;
    bool afterColon = false;
    std::vector<u32> keys;
    std::vector<u32> values;

    void append(const CellRun& more) {
        keys.insert(keys.end(), more.keys.begin(), more.keys.end());
        values.insert(values.end(), more.values.begin(), more.values.end());
    }
};

struct ScannedLine {
    u32 number = 0;
    std::string_view text;
    std::vector<CellRun> runs;
    std::size_t numbers = 0;
    std::vector<std::string_view> words;
    /// The number in a leading "[1]", with which R counts the cells, or 0.
    u32 firstCell = 0;
};

/// With `joinsSingleKeys`, neighbouring lines of one key each become one.
std::vector<ScannedLine> scanLines(const Dump& dump, bool joinsSingleKeys, const Progress& progress);

} // namespace sortscope
