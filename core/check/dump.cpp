#include "core/check/dump.h"

#include "core/input/npy.h"
#include "core/input/read.h"
#include "core/keys/dice.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace sortscope {
namespace {

bool isPaddingMark(std::string_view text) {
    static constexpr std::array<std::string_view, 12> marks = {
        ".", "_", "-", "*", "pad", "null", "none", "\u221E", "int_max", "uint_max", "int_min", "flt_max"};
    return std::any_of(marks.begin(), marks.end(), [&](std::string_view mark) {
        return std::equal(mark.begin(), mark.end(), text.begin(), text.end(), [](char lower, char any) {
            return lower == static_cast<char>(std::tolower(static_cast<unsigned char>(any)));
        });
    });
}

/// Four bits for each character, or 0 if the text is too long or has others than a number's.
u64 packedNumber(std::string_view text) {
    u64 packed = 0;
    for (const char c : text) {
        const u64 code = c >= '0' && c <= '9' ? c - '0' + 1
                         : c == '-'           ? 11
                         : c == '.'           ? 12
                         : c == 'e'           ? 13
                         : c == '+'           ? 14
                                              : 0;
        if (code == 0 || text.size() > 16)
            return 0;
        packed = packed << 4 | code;
    }
    return packed;
}

void readNpyRows(const Source& source, std::optional<DumpWidth> width, Dump& dump, const Progress& progress) {
    NpyArray array = readNpy(source);
    const Dataset cells{std::move(array.values), {}, {}};
    u64 columns = array.shape.empty() ? 1 : array.shape.back();
    if (array.shape.size() == 1 && width && width->n > 0 && columns != width->n && columns % width->length == 0)
        columns = width->length;
    DumpTokens tokens(dump);
    for (u32 cell = 0; cell < cells.size(); ++cell) {
        if (cell % columns == 0) {
            progress.report(cell, cells.size());
            dump.rows.push_back({.line = static_cast<u32>(dump.rows.size()) + 1});
        }
        dump.rows.back().keys.push_back(tokens.find(cells.text(cell)));
    }
}

void readJsonTrace(const Source& source, Dump& dump) {
    DumpTokens tokens(dump);
    const auto cellsOf = [&](const nlohmann::json& array) {
        std::vector<u32> cells;
        for (const nlohmann::json& cell : array) {
            const std::string text = cell.is_string()      ? cell.get<std::string>()
                                     : cell.is_primitive() ? cell.dump()
                                                           : "[";
            cells.push_back(tokens.find(text));
            if (cells.back() == none)
                throw source.error(
                    fmt::format("in row {}, {} is not a number", dump.rows.size() + 1, quoteToken(text)));
        }
        return cells;
    };
    try {
        const auto trace = nlohmann::json::parse(source.bytes());
        for (const nlohmann::json& pass : trace.at("passes")) {
            DumpRow row{static_cast<u32>(dump.rows.size()) + 1, pass.value("label", ""), cellsOf(pass.at("keys")),
                        pass.contains("origins") ? cellsOf(pass.at("origins")) : std::vector<u32>()};
            if (!row.values.empty() && row.values.size() != row.keys.size())
                throw source.error(fmt::format("row {} has not one origin for each key", row.line));
            dump.rows.push_back(std::move(row));
        }
    } catch (const nlohmann::json::exception& error) {
        throw source.error(fmt::format("this is not a JSON trace: {}", error.what()));
    }
}

} // namespace

InputError Dump::errorAt(const DumpRow& row, std::string_view message) const {
    return InputError(fmt::format("{}, {} {}: {}", name, lineNoun, row.line, message));
}

u32 DumpTokens::add(std::string_view text, char decimalMark) {
    const auto number = parseNumber(text, decimalMark);
    if (!number && !isPaddingMark(text))
        return none;
    std::string& kept = dump_.tokens.emplace_back(DumpToken{std::string(text), number}).text;
    std::replace(kept.begin(), kept.end(), decimalMark, '.');
    isNumber_.push_back(number.has_value());
    return static_cast<u32>(dump_.tokens.size()) - 1;
}

DumpTokens::Slot& DumpTokens::slotOf(u64 packed) {
    for (u64 place = scramble(packed);; ++place)
        if (Slot& slot = slots_[place & (slots_.size() - 1)]; slot.packed == packed || slot.packed == 0)
            return slot;
}

u32 DumpTokens::find(std::string_view text, char decimalMark) {
    const u64 packed = packedNumber(text);
    if (packed == 0) {
        const auto [entry, added] = others_.try_emplace(std::string(text), none);
        return added ? entry->second = add(text, decimalMark) : entry->second;
    }
    if (2 * usedSlots_ > slots_.size())
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size())))
            slotOf(slot.packed) = slot;
    Slot& slot = slotOf(packed);
    if (slot.packed == 0) {
        slot = {packed, add(text, decimalMark)};
        ++usedSlots_;
    }
    return slot.token;
}

Dump readDump(const Source& source, std::optional<DumpWidth> width, const Progress& progress) {
    Dump dump{.name = source.name(), .lineNoun = "row"};
    if (isNpy(source)) {
        readNpyRows(source, width, dump, progress);
    } else {
        const Source text = source.decoded();
        const std::size_t first = text.bytes().find_first_not_of("{ \t\r\n");
        if (text.bytes().starts_with('{') && first != std::string_view::npos && text.bytes()[first] == '"') {
            readJsonTrace(text, dump);
        } else {
            dump.lineNoun = "line";
            readDumpLines(text, width, dump, progress);
        }
    }
    if (dump.rows.empty())
        throw source.error(width ? fmt::format("found no row of {} numbers", width->n) : "found no row of numbers");
    return dump;
}

Dataset firstRowAsInput(const Dump& dump, std::optional<KeyType> type) {
    std::string text;
    for (const u32 cell : dump.rows.front().keys)
        if (dump.tokens[cell].number)
            text += dump.tokens[cell].text + '\n';
    Dataset data = readKeys(Source::memory(std::move(text), "the first row of " + dump.name), {.type = type});
    data.name = dump.name;
    return data;
}

} // namespace sortscope
