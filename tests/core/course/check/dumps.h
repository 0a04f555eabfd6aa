#pragma once

#include "core/course/check/report.h"
#include "core/keys/generate.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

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
    return {keysOf(keys), algorithm, std::move(settings)};
}

/// On keys from 1 to 99.
inline RunSpec smallSpec(const std::string& algorithm, u32 n) {
    return {std::make_shared<Dataset>(generate("small", n)), algorithm};
}

inline Elements elementsOf(const std::vector<int>& keys) {
    Elements elements;
    for (const int key : keys)
        elements.push_back({key, static_cast<u32>(elements.size())});
    return elements;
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

inline std::string printed(const std::vector<Elements>& rows, bool withValues = false) {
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

/// Its row is `none` if the dump has no fault.
inline Fault faultIn(const RunSpec& spec, const std::string& text, const CheckOptions& options = {}) {
    return checked(spec, text, options).result.fault.value_or(Fault{.row = none});
}

} // namespace sortscope::test
