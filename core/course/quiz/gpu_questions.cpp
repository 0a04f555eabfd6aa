#include "core/course/quiz/gpu_questions.h"

#include "core/base/text.h"
#include "core/keys/generate.h"
#include "core/model/memory_model.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/algorithms/radix_digits.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/engine/built_in_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace sortscope {
namespace {

constexpr std::size_t mostBucketsByHand = 16;

const PassInfo& passOf(const Question& question) {
    return question.outline->passes[question.pass];
}

void setAnswer(Question& question, std::vector<u32> numbers) {
    question.answerText = fmt::to_string(fmt::join(numbers, ", "));
    question.answer = std::move(numbers);
}

/// The digits of negative keys and of floats are those of their codes, which nobody works out on paper.
bool hasPlainDigits(const Question& question) {
    return algorithmOf(*question.outline).family == Family::Radix && hasDecimalDigits(question.outline->data());
}

const BufferState& lastTableOf(const Frame& frame) {
    return *std::find_if(frame.buffers.rbegin(), frame.buffers.rend(),
                         [](const BufferState& buffer) { return buffer.info.content == Content::Table; });
}

/// A request of a warp, with what it asks for.
struct ListedRequest {
    BufferInfo buffer;
    MemoryRequest request;
    std::vector<u32> indices;
};

/// The requests for keys that the first warp of each block makes. In shared memory, only the lanes that are served
/// first.
std::vector<ListedRequest> requestsIn(Run& run, u32 pass, MemorySpace space) {
    const Frame frame = run.frame(pass, Viewport::everything());
    std::vector<ListedRequest> listed;
    for (const u32 block : frame.blocks) {
        for (MemoryRequest& request : analyseWarp(frame, std::nullopt, block, 0, hardwareWarp).requests) {
            const BufferInfo& buffer = frame.buffers[request.buffer].info;
            if (buffer.space != space || buffer.isAside() || request.bytes != buffer.cellBytes)
                continue;
            if (space == MemorySpace::Shared) {
                const u32 together = bankCount * bankBytes / request.bytes;
                const auto served =
                    static_cast<std::size_t>(std::ranges::lower_bound(request.lanes, together) - request.lanes.begin());
                // Lanes that share their cells in pairs are served twice as many at a time.
                if (served < request.lanes.size() && laneGroups(request.toShared()).front().lanes.size() != together)
                    continue;
                request.lanes.resize(served);
                request.events.resize(served);
                request.addresses.resize(served);
                priceRequest(request, space);
            }
            std::vector<u32> indices(request.events.size());
            std::ranges::transform(request.events, indices.begin(),
                                   [&](u32 event) { return frame.events[event].index; });
            if (indices.size() > 1)
                listed.push_back({buffer, std::move(request), std::move(indices)});
        }
    }
    return listed;
}

/// A wide one that costs more than it must, if there is any. Each cost is as likely as another.
const ListedRequest& pickRequest(const std::vector<ListedRequest>& all, const Dice& dice) {
    std::map<std::pair<bool, u32>, std::vector<const ListedRequest*>> byCost;
    std::size_t widest = 0;
    for (const ListedRequest& each : all)
        widest = std::max(widest, each.indices.size());
    for (const ListedRequest& each : all) {
        if (2 * each.indices.size() > widest)
            byCost[{each.request.cost > each.request.leastCost, each.request.cost}].push_back(&each);
    }
    if (byCost.rbegin()->first.first)
        std::erase_if(byCost, [](const auto& group) { return !group.first.first; });
    const auto& group = std::next(byCost.begin(), dice.below(static_cast<u32>(byCost.size()), 0))->second;
    return *group[dice.below(static_cast<u32>(group.size()), 1)];
}

void describeRequest(Question& question, const ListedRequest& listed, std::string_view memory) {
    const MemoryRequest& request = listed.request;
    question.prompt =
        fmt::format("In the kernel {}, {} threads of one warp {} one cell each of an array in {} memory, in one "
                    "request. A cell has {} bytes. The indices of their cells are {}.",
                    passOf(question).kernel, listed.indices.size(), request.kind == EventKind::Load ? "load" : "store",
                    memory, request.bytes, fmt::join(listed.indices, ", "));
    question.isPlain = request.cost == request.leastCost;
    setAnswer(question, {request.cost});
}

std::string layoutRule(const BufferInfo& buffer) {
    switch (buffer.layout) {
    case CellLayout::Padded:
        return fmt::format("The array is padded: the cell with index i starts at byte {} \u00D7 (i + i / {}).",
                           buffer.cellBytes, bankCount * bankBytes / buffer.cellBytes);
    case CellLayout::Swizzled:
        return fmt::format(
            "The array is swizzled: the cell with index i starts at byte {} \u00D7 (i XOR ((i / 16) mod 16)).",
            buffer.cellBytes);
    case CellLayout::Plain: break;
    }
    return fmt::format("The cell with index i starts at byte {} \u00D7 i.", buffer.cellBytes);
}

/// A few keys that agree in some of their digits.
Dataset keysWithSharedDigits(u32 radix, const Dice& dice) {
    const u32 digits = radix <= 4 ? 5 : radix <= 16 ? 4 : 2;
    const u32 differing = 1 + dice.below((1U << digits) - 1, 0);
    std::vector<u32> keys(5);
    for (u32 digit = 0; digit < digits; ++digit) {
        for (u32 index = 0; index < keys.size(); ++index)
            keys[index] = keys[index] * radix + dice.below(radix, 1 + digit * 8 + (differing >> digit & 1 ? index : 0));
    }
    return {keys};
}

} // namespace

bool askHistogram(Question& question, Run& run, const Dice& dice) {
    const PassInfo& info = passOf(question);
    if (info.shape != PassShape::Count || !hasPlainDigits(question) || info.bucketNames.size() > mostBucketsByHand)
        return false;
    const Frame frame = run.frame(question.pass, Viewport::everything(), Logging::Off);
    const BufferState& table = lastTableOf(frame);
    const u32 block = dice.below(table.info.length, question.pass);
    question.focus = question.after.chunks[block].range;
    std::vector<u32> counts(table.info.rows());
    for (u32 row = 0; row < counts.size(); ++row)
        counts[row] = table.after.values[row * table.info.length + block];
    question.prompt =
        fmt::format("Block {} counts the keys at the indices {} to {} by one digit ({}). For each of the "
                    "digit values {}, how many of these keys have it?",
                    block, question.focus.begin, question.focus.end - 1, info.group, fmt::join(info.bucketNames, ", "));
    question.form = fmt::format("{} counts of keys, in that order", counts.size());
    std::vector<std::string> digits;
    for (u32 index = question.focus.begin; index < question.focus.end; ++index)
        digits.push_back(info.bucketName(info.digitOf(question.before.values[index])));
    question.reason = fmt::format("In these keys that digit has the values {}. The counts add up to {}.",
                                  fmt::join(digits, ", "), digits.size());
    setAnswer(question, counts);
    return true;
}

bool askScan(Question& question, Run& run) {
    if (passOf(question).shape != PassShape::Scan || !hasPlainDigits(question))
        return false;
    const Frame frame = run.frame(question.pass, Viewport::everything(), Logging::Off);
    const BufferState& totals = lastTableOf(frame);
    const std::vector<u32>& counts = totals.after.values;
    if (counts.size() > mostBucketsByHand)
        return false;
    std::vector<u32> starts(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0U);
    question.prompt = fmt::format("The buckets of one digit are for the digit values {}, in this order. The counts of "
                                  "their keys, in the same order, "
                                  "are {}. At which index of the output does each bucket start? An empty bucket starts "
                                  "where its first key would go.",
                                  fmt::join(totals.info.rowNames, ", "), fmt::join(counts, ", "));
    question.form = fmt::format("{} indices, in that order", counts.size());
    question.reason =
        "This is the exclusive scan of the counts: each start is the sum of the counts before it, so the first is 0.";
    setAnswer(question, starts);
    return true;
}

bool askSectors(Question& question, Run& run, const Dice& dice) {
    const std::vector<ListedRequest> all = requestsIn(run, question.pass, MemorySpace::Global);
    if (all.empty())
        return false;
    const ListedRequest& listed = pickRequest(all, dice);
    const MemoryRequest& request = listed.request;
    describeRequest(question, listed, "global");
    question.prompt += " How many different sectors does the request touch?";
    question.form = "A count of sectors";
    question.reason = fmt::format("A sector holds {0} cells, so index i lies in sector i / {0}. These cells lie in the "
                                  "sector{1} {2}. Side by side, they would fit in {3}.",
                                  sectorBytes / request.bytes, request.cost == 1 ? "" : "s",
                                  fmt::join(sectorsTouched(request.addresses, request.bytes), ", "),
                                  withNumbers("{} sector{s}", {request.leastCost}));
    question.gpuRules = {withNumbers("Global memory is moved in sectors of {} bytes. An array starts where a sector "
                                     "starts, and has no gaps between its cells.",
                                     {sectorBytes})};
    return true;
}

bool askBanks(Question& question, Run& run, const Dice& dice) {
    if (passOf(question).launch.sharedBytes == 0)
        return false;
    const std::vector<ListedRequest> all = requestsIn(run, question.pass, MemorySpace::Shared);
    if (all.empty())
        return false;
    const ListedRequest& listed = pickRequest(all, dice);
    const MemoryRequest& request = listed.request;
    describeRequest(question, listed, "shared");
    question.prompt += ' ' + layoutRule(listed.buffer) +
                       " Shared memory serves these threads together. How many wavefronts do they need?";
    question.form = "A count of wavefronts, which is 1 without a conflict";
    // By the cell's first word, and from the array's own start, as the prompt counts.
    std::map<u64, std::set<u32>> indicesOfBank;
    for (std::size_t lane = 0; lane < listed.indices.size(); ++lane)
        indicesOfBank[(request.addresses[lane] - listed.buffer.byteOffset) / bankBytes % bankCount].insert(
            listed.indices[lane]);
    const auto busiest =
        std::ranges::max_element(indicesOfBank, {}, [](const auto& bank) { return bank.second.size(); });
    question.reason =
        request.cost == 1
            ? "No bank has to give two different words, so there is no conflict."
            : fmt::format(
                  "The cells with the indices {} all start in bank {}, and no bank has more: a {}-way conflict.",
                  fmt::join(busiest->second, ", "), busiest->first, request.cost);
    question.gpuRules = {withNumbers(
        "Shared memory has {} banks. A word has {} bytes, and the word at byte b lies in bank (b / {}) mod {}. In one "
        "wavefront each bank serves one word, to all the threads that need that word.",
        {bankCount, bankBytes, bankBytes, bankCount})};
    return true;
}

bool askWorkAndSpan(Question& question, Run& run) {
    const AlgorithmInfo& algorithm = algorithmOf(*question.outline);
    const PassInfo& info = passOf(question);
    const std::string rule = algorithm.accessRule ? algorithm.accessRule(question.outline->settings) : "";
    if (rule.empty() || !movesElements(info.shape))
        return false;
    run.measure(question.pass);
    const Counts counts = run.metrics()[question.pass].counts.value_or(Counts());
    const bool listsPairs = !question.pairs.empty() && !algorithm.rulesGivePairs;
    question.prompt = fmt::format("{}{}. What are the work and the span of this one pass, in ticks?", info.purpose,
                                  listsPairs ? ", with the comparators " + pairsText(question.pairs) : "");
    question.form = "Two counts of ticks, the work first";
    setAnswer(question, {static_cast<u32>(counts.work), static_cast<u32>(counts.span)});
    question.answerText = fmt::format("work {}, span {}", counts.work, counts.span);
    question.reason =
        (info.shape == PassShape::Layer
             ? withNumbers("Of its {} comparator{s}, {} swap. ", {counts.comparisons, counts.swaps})
             : "") +
        withNumbers("There are {} loads and stores in all, by {} thread{s}, and the busiest thread makes {}.",
                    {counts.work, counts.activeThreads, counts.span});
    question.gpuRules = {
        "A tick is the time of one load or one store by one thread. Nothing else takes any time, and all "
        "threads of a launch run at once. The work is the ticks of all threads, added up. The span is "
        "the ticks from the start of a pass to its end."};
    question.sortRules = {rule};
    return counts.work > 0;
}

bool askLaunches(Question& question, const Dice& dice) {
    const AlgorithmInfo& algorithm = algorithmOf(*question.outline);
    RunSpec spec = question.outline->spec;
    spec.settings = question.outline->settings;
    const std::string rule = question.pass == 1 && algorithm.launchRule ? algorithm.launchRule(spec.settings) : "";
    if (rule.empty())
        return false;
    const bool dependsOnKeys = algorithm.family == Family::Radix;
    const u32 octave = 2 * maxQuizCells << dice.below(5, 0);
    spec.data =
        std::make_shared<const Dataset>(dependsOnKeys ? keysWithSharedDigits(spec.settings.at("radix"), dice)
                                                      : generate("small", octave - 10 * dice.below(octave / 20, 1)));
    const std::shared_ptr<const Outline> other = BuiltInRun(spec, openCpuBackend(), 0).outline();
    question.prompt =
        fmt::format("By the same rules, and with the same settings, how many kernel launches does it take to sort {}?",
                    dependsOnKeys ? fmt::format("an array with the unsigned keys {}",
                                                fmt::join(std::get<std::vector<u32>>(spec.data->keys), ", "))
                                  : withNumbers("an array of {} keys", {other->n}));
    question.form = "A count of launches";
    setAnswer(question, {other->lastPass()});
    std::vector<std::pair<std::string, u32>> groups;
    for (const PassInfo& pass : std::span(other->passes).subspan(1)) {
        const std::string& name = pass.group.empty() ? pass.detail : pass.group;
        if (groups.empty() || groups.back().first != name)
            groups.emplace_back(name, 0);
        ++groups.back().second;
    }
    for (const auto& [name, count] : groups)
        question.reason += fmt::format("{}{} ({})", question.reason.empty() ? "The launches are: " : ", ", name, count);
    question.reason += '.';
    question.sortRules = {rule};
    return other->lastPass() > 0;
}

} // namespace sortscope
