// Where the numbers come from in the lessons on recorded programs. A literal here only says where to look.

#include "core/keys/bytes.h"
#include "tests/ui/course/scene_facts.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>

namespace sortscope::test {
namespace {

u32 laneStride(const SceneFacts& s) {
    return s.requestedIndex(1) - s.requestedIndex(0);
}

Numbers coalescingNote(u32 scene, const SceneFacts& s) {
    const MemoryRequest load = s.request();
    const std::size_t lanes = load.lanes.size();
    const double percentUsed = 100 * quotient(lanes * load.bytes, load.cost * sectorBytes);
    const std::vector<Event> loads = s.events(EventKind::Load);
    switch (scene) {
    case 1: return {lanes, sectorBytes, load.bytes, load.cost};
    case 2: return {s.requestedIndex(0), load.cost, load.leastCost};
    case 3: return {laneStride(s), lanes, load.cost, percentUsed};
    case 4: return {loads.size() / lanes, s.line()};
    case 5: return {laneStride(s), load.cost, percentUsed};
    case 6: return {loads.size() / lanes, loads.at(1).index - loads.at(0).index, holds(laneStride(s) == 1)};
    case 7: return s.at(s.pass()).request().cost;
    default: return {};
    }
}

Numbers bankNote(u32 scene, const SceneFacts& s) {
    if (scene == 8)
        return {s.n(), timesAsLong(s, s.rival())};
    const MemoryRequest load = s.request();
    const auto bankOf = [&](u32 lane) { return load.addresses.at(lane) / bankBytes % bankCount; };
    std::set<u64> banks;
    for (const u32 lane : load.lanes)
        banks.insert(bankOf(lane));
    switch (scene) {
    case 1: return {banks.size(), load.bytes, bankCount, load.cost};
    case 2: return {load.lanes.size(), holds(laneStride(s) == 0), load.cost};
    case 3:
        return {{laneStride(s), s.requestedIndex(0), s.requestedIndex(16), holds(bankOf(0) == bankOf(16))},
                {load.lanes.size() / banks.size(), load.ways, load.cost}};
    case 4: return {laneStride(s), s.requestedIndex(0), holds(banks.size() == 1), bankOf(0), load.cost, load.leastCost};
    case 5: return {laneStride(s), laneStride(s.at(4))};
    case 6: return {bankOf(1) - bankOf(0), banks.size(), load.cost};
    case 7: return banks.size();
    default: return {};
    }
}

Numbers scanNote(u32 scene, const SceneFacts& s) {
    // By step, the first cell that is stored. Each store is one addition.
    std::map<u32, u32> rounds;
    const std::vector<Event> additions = s.events(EventKind::Store);
    for (const Event& store : additions)
        rounds.try_emplace(store.step, store.index);
    switch (scene) {
    case 1: return s.table("d_ones").back();
    case 2: {
        const u32 key = s.at(0).key(6);
        return {key, s.table("d_ones").at(6), s.n() - s.table("d_ones").back(), s.indexOf(key)};
    }
    case 3: {
        Numbers distances;
        for (const auto& [step, first] : rounds)
            distances = {distances, first};
        const std::size_t cells = s.table("d_ones").size();
        return {distances, cells, rounds.size(), additions.size(), cells - 1};
    }
    case 4: return quotient(s.frame().steps.size(), rounds.size());
    case 5: return {rounds.size(), additions.size()};
    case 6:
        return {holds(s.table("d_ones") == s.rival().table("d_ones")), s.counts().span, s.rival().counts().span,
                s.rival().counts().work, s.counts().work};
    case 7: return {std::bit_width(s.key(s.n() - 1)), s.passes() / 3, holds(s.isSorted())};
    default: return {};
    }
}

Numbers raceNote(u32 scene, const SceneFacts& s) {
    const std::vector<Finding>& findings = s.outline().program->findings;
    const auto layerEnd = [&] { return s.frame().steps.at(1).lastLineNumber; };
    switch (scene) {
    case 1: return {s.events(EventKind::Comparator).size() * 2, holds(s.key(0) < s.key(1)), s.launch().allThreads()};
    case 2:
        return {s.n(), s.frame().events.at(0).thread, s.rival().frame().events.at(0).thread,
                holds(!s.isSorted() && !s.rival().isSorted() && s.keys({0, s.n()}) != s.rival().keys({0, s.n()}))};
    case 3:
        return {holds(s.eventNumber() == s.frame().findings.at(0).event), findings.at(0).witness.thread,
                findings.at(0).index.value_or(-1), findings.at(0).other.thread};
    case 4: return {findings.at(0).other.line.number, findings.at(0).witness.line.number, layerEnd()};
    case 5: return {layerEnd(), holds(findings.empty())};
    case 6: return s.rival().strides().size();
    case 7: {
        std::map<std::pair<u32, u32>, u32> uses;
        u32 most = 0;
        for (const Event& event : s.events(EventKind::Comparator))
            most = std::max({most, ++uses[{event.step, event.index}], ++uses[{event.step, event.other}]});
        return {most, s.n(), holds(s.isSorted())};
    }
    default: return {};
    }
}

Numbers thrustNote(u32 scene, const SceneFacts& s) {
    const Range all{0, s.n()};
    const auto digits = static_cast<u32>(keyBytes(s.outline().data().type()));
    const auto bins = [&](u32 pass) { return s.at(pass).table("d_bins"); };
    const auto values = [&] { return static_cast<u32>(bins(1).size()) / digits; };
    switch (scene) {
    case 1: return {s.n(), s.launch().blocks, s.passes(), holds(s.isSorted())};
    case 2:
        return {{s.n(), digits, values(), holds(sumOf(bins(1)) == digits * s.n())},
                {std::ranges::count_if(s.keys(all), [&](u32 key) { return key % values() == 0; })},
                holds(std::ranges::count(std::span<const u32>(bins(1)).first(values()), bins(1)[0]) == values())};
    case 3: return {bins(2).at(0), bins(2).at(1), bins(2).at(2), holds(s.keys(all) == s.at(0).keys(all))};
    case 4: {
        const u32 start = bins(2).at(1);
        // Below its flags, the last block's first cell has the keys of the first bucket in all blocks up to it.
        const u32 counted = s.table("d_lookback").at(std::size_t{s.launch().blocks - 1} * values()) & 0xFFFF;
        return {{holds(counted == start), s.key(start - 1) % values(), s.key(start - 1)},
                {start, s.key(start) % values(), s.key(start)}};
    }
    case 5: {
        u32 sorted = 0;
        while (!s.at(sorted).isSorted())
            ++sorted;
        const auto usedBytes = divideUp(static_cast<u32>(std::bit_width(s.key(s.n() - 1))), 8U);
        return {s.passes(), holds(s.outline().passes.back().label().ends_with("arg10 = 24")), sorted,
                digits - usedBytes, s.passes() - sorted};
    }
    case 6:
        return {holds(s.chunkSizes().size() == s.rival().at(1).chunkSizes().size()), s.chunkSizes().size(),
                s.chunkSizes()[0], s.rival().at(1).chunkSizes()[0]};
    case 7: {
        const u32 tile = s.chunkSizes().at(0);
        const u32 last = s.at(3).key(tile - 1);
        const auto fromLeft = std::ranges::count_if(s.keys({0, tile}), [&](u32 key) { return key <= last; });
        return {fromLeft, holds(s.table("d_splits").at(1) == fromLeft && s.keys(all) == s.at(1).keys(all))};
    }
    case 8: return {s.passes(), s.rival().passes()};
    default: return {};
    }
}

} // namespace

NoteNumbers numbersOfProgramLessons() {
    return {{"9-coalescing", coalescingNote},
            {"10-bank-conflicts", bankNote},
            {"11-scan", scanNote},
            {"12-find-the-race", raceNote},
            {"13-thrust-sort", thrustNote}};
}

} // namespace sortscope::test
