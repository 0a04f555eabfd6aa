#pragma once

#include "core/course/check/report.h"
#include "tests/support/harness.h"

#include <algorithm>

// What the tests of the checker share: rows as a student's program holds them, and ways to print and check them.

namespace sortscope::test {

/// The padding that these programs use.
inline constexpr int sentinel = 2147483647;

struct Element {
    int key = 0;
    u32 value = 0;

    bool operator==(const Element&) const = default;
};

using Elements = std::vector<Element>;

inline RunSpec specOf(const std::string& algorithm, const std::vector<int>& keys, Settings settings = {}) {
    return {std::make_shared<Dataset>(Dataset{keys, {}, "keys"}), algorithm, std::move(settings), false, {}};
}

inline std::vector<Elements> rowsOf(Run& run) {
    const Outline& outline = *run.outline();
    const auto& keys = std::get<std::vector<int>>(outline.data().keys);
    std::vector<Elements> rows(outline.passes.size());
    for (u32 pass = 0; pass < rows.size(); ++pass)
        for (const u32 origin : run.row(pass).values)
            rows[pass].push_back({origin < outline.n        ? keys[origin]
                                  : outline.spec.descending ? -sentinel
                                                            : sentinel,
                                  origin});
    return rows;
}

inline std::string printed(const std::vector<Elements>& rows, bool withValues) {
    std::string text;
    for (const Elements& row : rows) {
        for (const Element& element : row)
            text += std::to_string(element.key) + (withValues ? ':' + std::to_string(element.value) : "") + ' ';
        text += '\n';
    }
    return text;
}

inline CheckedDump checked(const RunSpec& spec, const std::string& text, const CheckOptions& options = {}) {
    static const auto backend = backendUnderTest();
    return checkDump(RawInput::memory(text, "dump.txt"), spec, backend, options);
}

} // namespace sortscope::test
