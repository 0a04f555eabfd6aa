#pragma once

#include "core/sorts/algorithms/bucket_sort.h"
#include "core/sorts/algorithms/radix_digits.h"

// Radix sort, most significant digit first: a task's digit is the highest bits in which its keys differ.

namespace sortscope {

struct DigitRule {
    using Buckets = BinaryDigit<6>;
    u32 count;
    /// The lowest bit of each task's digit.
    Table digits;

    DEVICE Buckets bucketsOf(auto& block, SplitQueue::Tile tile) const {
        return {count, block.load(digits, tile.task), greater(bitWidth(count - 1), Buckets::fewestTunedBits)};
    }
    DEVICE bool leavesKeysThatDiffer(auto& block, u32 task) const { return block.load(digits, task) > 0; }
};

/// Each block finds in how many low bits the keys of its tile differ from the first key of their task.
template <class Code>
struct SurveyTile {
    static constexpr auto name = "surveyTile";
    Items<Code> keys;
    SplitQueue queue;
    Table widths;

    DEVICE void operator()(auto& block) const {
        const SplitQueue::Tile tile = queue.tileOf(block);
        const Code first = block.load(keys, queue.tasks.cellAt(block, RangeTable::Begin, tile.task)).key;
        auto own = registers<Extremes<u32>>(block);
        block.step("Compare each key's bits with those of the task's first key", [&](auto& thread) {
            Code differing = 0;
            UNROLL
            for (u32 k = 0; k < splitKeysPerThread<Code>; ++k)
                if (const u32 i = tile.range.begin + thread.id + k * block.threads; i < tile.range.end)
                    differing |= thread.load(keys, i).key ^ first;
            own[thread] = {0, bitWidth(differing)};
        });
        const u32 width = block.extremes(own).greatest;
        block.step("Write how many bits are left to sort", [&](auto& thread) {
            if (thread.id == 0)
                thread.store(widths, block.id, width);
        });
    }
};

/// A block for each task puts its digit at the top of those bits.
struct ChooseDigits {
    static constexpr auto name = "chooseDigits";
    SplitQueue queue;
    Table widths;
    u32 digitBits;
    Table digits;

    DEVICE void operator()(auto& block) const {
        const Range blocks = queue.blocksOf(block, block.id, queue.tasks.rangeAt(block, block.id));
        auto own = registers<Extremes<u32>>(block);
        block.step("Find the most bits that any tile has left", [&](auto& thread) {
            own[thread] = {0, digitBits};
            for (u32 tile = blocks.begin + thread.id; tile < blocks.end; tile += block.threads)
                own[thread].include({0, thread.load(widths, tile)});
        });
        const u32 width = block.extremes(own).greatest;
        block.step("The task's digit is the highest of them", [&](auto& thread) {
            if (thread.id == 0)
                thread.store(digits, block.id, width - digitBits);
        });
    }
};

template <class Code>
class SplitByDigits {
public:
    using Rule = DigitRule;
    using Finish = FinishBuckets<Code, 9>;

    explicit SplitByDigits(Planner& planner)
        : planner_(planner), bitsLeft_(static_cast<u32>(std::bit_width(planner.encoding().differingBits()))) {}

    /// Even keys fill their buckets almost equally.
    static u32 aim(u32 longest) { return longest - longest / 12; }

    SplitChoice<Rule> choose(const SplitLevel<Code>& level) {
        const u32 bits = ceilLog2(level.buckets);
        if (!level.isPlanned) {
            const Table digits = survey(level, bits);
            return {{level.buckets, digits}, digits.id, 0, "by its task's digit"};
        }
        bitsLeft_ -= lesser(bits, bitsLeft_);
        const Table digits =
            planner_.table("digits", {"lowest bit"}, "task", std::vector<u32>(level.tasks.count, bitsLeft_));
        const u64 digit = u64{level.buckets - 1} << bitsLeft_;
        const std::string how =
            withNumbers(bits == 1 ? "by bit {}" : "by bits {} to {}", {bitsLeft_, bitsLeft_ + bits - 1}) +
            flipOfBits(planner_.spec(), digit, digit & planner_.encoding().valueMask());
        return {{level.buckets, digits}, digits.id, 0, how, bitsLeft_ == 0};
    }

private:
    Table survey(const SplitLevel<Code>& level, u32 bits) {
        const Table widths = planner_.table("bits left", {""}, "block", level.tiles.count);
        planner_.launch(SurveyTile<Code>{level.keys, level.queue, widths}, {level.tiles.count, level.threads, 0},
                        {.shape = PassShape::Prepare,
                         .group = level.group,
                         .detail = "survey",
                         .purpose = "Each block finds the highest bit in which its keys differ from their task's first",
                         .uses = {level.keys.id, widths.id},
                         .consults = {level.queue.tiles.id, level.queue.tasks.id},
                         .blocks = blocksOver(level.tiles)});
        const Table digits = planner_.table("digits", {"lowest bit"}, "task", level.tasks.count);
        planner_.launch(
            ChooseDigits{level.queue, widths, bits, digits}, {level.tasks.count, level.threads, 0},
            {.shape = PassShape::Prepare,
             .group = level.group,
             .detail = "choose the digits",
             .purpose = withNumbers("Each task takes {} bit{s} as its digit, below those that its keys share", {bits}),
             .uses = {digits.id, widths.id, level.queue.tasks.id},
             .blocks = blocksOver(level.tasks)});
        return digits;
    }

    Planner& planner_;
    /// Below the digits of the planned levels so far.
    u32 bitsLeft_;
};

struct RadixMsd {
    template <class Code>
    using Kernels = KernelList<BucketSortKernels<Code, SplitByDigits<Code>>, GroupTile<Code, DigitRule>,
                               typename SplitByDigits<Code>::Finish::Gathering, SurveyTile<Code>, ChooseDigits>;

    template <class Code>
    static void plan(Planner& planner) {
        BucketSort<Code, SplitByDigits<Code>>(planner).sort();
    }

    static void choose(SettingsChooser& settings) {
        chooseBucketSortSettings<SplitByDigits>(settings);
        settings.between("gather", settings.n() > 1 << 22, 0, 1);
    }

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& settings) {
        std::vector<std::string> rules = {
            withNumbers("A range is split into {} buckets by a digit of {} bit{s}, which starts at the highest bit in "
                        "which its keys differ. Where fewer bits are left, the digit ends at bit 0.",
                        {settings.at("buckets"), ceilLog2(settings.at("buckets"))}),
            bucketFinishRule(settings)};
        if (const BucketSortShape shape(spec.data->size(), codeBytes(spec.data->type()), settings); shape.gathers)
            rules.push_back(withNumbers(
                "The first split begins with a pass that puts each tile of {} keys in the order of the buckets, in the "
                "tile's own place. If no bucket is too long, the next pass that moves keys is the one that sorts them.",
                {shape.tileLength}));
        addRulesForBits(*spec.data, rules);
        return rules;
    }

    static AlgorithmInfo describe() {
        std::vector<SettingInfo> settings = bucketSortSettings<SplitByDigits>();
        settings.push_back({"gather",
                            "With 1, the planned levels only group each tile, and the next launch gathers the buckets",
                            "0 or 1",
                            {0, 1}});
        return {.name = "radix-msd",
                .title = "Radix, leading digit first",
                .summary =
                    "Keys are split by their leading digits until a bucket fits a tile. One block then sorts each "
                    "bucket in shared memory, so the other digits cost no trip through global memory.",
                .work = "O(n) for each level",
                .depth = "O(log n) for each level",
                .paper = "E. Stehle and H.-A. Jacobsen, A memory bandwidth-efficient hybrid radix sort on GPUs, 2017",
                .family = Family::BucketSort,
                .stable = true,
                .exampleN = 32,
                .settings = settings,
                .rulesByHand = rulesByHand,
                .listingBlanks = bucketSortBlanks<SplitByDigits>};
    }
};

} // namespace sortscope
