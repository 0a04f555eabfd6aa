#pragma once

#include "core/sorts/algorithms/bucket_finish.h"
#include "core/sorts/algorithms/bucket_queue.h"
#include "core/sorts/algorithms/bucket_settings.h"

// The host code of radix-msd and sample: split until a bucket fits a tile, and finish it in shared memory.
//
// The first levels are planned from n alone, so the host does not wait for them. They split every bucket, from one
// buffer into the other. After the finish it reads back how many buckets were too long, and splits only those again.
//
// With the setting `gather`, the planned levels neither count nor scatter. Each groups its tiles, and the next launch
// gathers the buckets' pieces. Only if a bucket is too long for the finish does a scatter follow the last of them.

namespace sortscope {

/// One level, as the code that chooses its buckets sees it.
template <class Code>
struct SplitLevel {
    std::string group;
    Items<Code> keys;
    SplitQueue queue;
    RangeList tasks;
    RangeList tiles;
    u32 threads;
    u32 buckets;
    std::vector<std::string> bucketNames;
    /// It splits all the buckets of the level before, and not just those that were too long.
    bool isPlanned;
    /// Another planned level follows.
    bool isFollowed;
};

/// How a level's keys are told apart.
template <class Rule>
struct SplitChoice {
    Rule rule;
    BufferId buffer;
    u32 sharedBytes = 0;
    /// "by bits 4 to 7".
    std::string how;
    /// All the keys of each bucket are then equal.
    bool endsTheSort = false;
};

template <class Code, class Method, class Rule = typename Method::Rule>
using BucketSortKernels = KernelList<CountTile<Code, Rule>, ScanRows, PlaceBuckets<Rule>, ScatterTile<Code, Rule>,
                                     QueueTasks, AssignTiles, typename Method::Finish>;

/// `Method` has a `Rule`, a `Finish`, `aim(longest)`, and `choose(level)`, which may launch kernels and returns a
/// SplitChoice.
template <class Code, class Method>
class BucketSort {
public:
    explicit BucketSort(Planner& planner)
        : planner_(planner), shape_(planner.n(), sizeof(Code), planner.settings()),
          keys_(planner.input<Code>(shape_.n, Chunking::unsorted(shape_.n))), method_(planner) {}

    void sort() {
        const u32 n = shape_.n;
        if (n < 2)
            return;
        if (n <= shape_.longest) {
            buckets_ = {planner_.table("buckets", bucketRows(), "bucket", {0, n, 0})};
            finish("");
            return;
        }
        other_ = planner_.secondBuffer<Code>();
        const std::vector<u32> planned = shape_.plannedBuckets(Method::aim(shape_.longest));
        for (u32 i = 0; i < planned.size(); ++i) {
            // However the keys fall, each task has at most one tile that is not full.
            const SplitQueue queue =
                i == 0 ? firstQueue() : queueTasks(buckets_.length, n / shape_.tileLength + buckets_.length);
            if (!split(queue, planned[i], true, i + 1 < planned.size()))
                return;
        }
        for (;;) {
            finish(levelName(levels_));
            const u32 tasks = demanded(0);
            if (tasks == 0)
                return;
            split(queueTasks(tasks, demanded(1)), shape_.bucketsFor(tasks), false, false);
        }
    }

private:
    using Rule = typename Method::Rule;

    static std::vector<std::string> bucketRows() { return {"begin", "end", "split again"}; }
    static std::vector<std::string> taskRows() { return {"begin", "end", "first block"}; }
    std::vector<std::string> tileRows() const {
        std::vector<std::string> rows = {"begin", "end", "first block", "task", "first piece"};
        rows.resize(SplitQueue::FirstPiece + pieces_.exist());
        return rows;
    }
    static std::string levelName(u32 level) { return labelWith("level {}", {level}); }

    u32 demanded(u32 row) const {
        u32 sum = 0;
        for (u32 task = 0; task < demand_.length; ++task)
            sum += planner_.onHost(demand_)(row, task);
        return sum;
    }

    SplitQueue firstQueue() {
        const RangeList tiles = evenRanges(shape_.n, shape_.tileLength);
        std::vector<Range> ranges(tiles.count);
        for (u32 tile = 0; tile < tiles.count; ++tile)
            ranges[tile] = tiles.at(tile);
        return {{planner_.table("tasks", taskRows(), "task", {0, shape_.n, 0})},
                {planner_.table("tiles", tileRows(), "block", rangeCells(ranges, std::vector<u32>(2 * ranges.size())))},
                shape_.tileLength};
    }

    SplitQueue queueTasks(u32 tasks, u32 tiles) {
        const SplitQueue next = {{planner_.table("tasks", taskRows(), "task", tasks)},
                                 {planner_.table("tiles", tileRows(), "block", tiles)},
                                 shape_.tileLength};
        planner_.launch(
            QueueTasks{buckets_, next}, {1, lesser(paddedLength(buckets_.length), QueueTasks::maxThreads), 0},
            {.shape = PassShape::Prepare,
             .group = levelName(levels_ + 1),
             .detail = "queue",
             .purpose = withNumbers("The next level takes {} bucket{s} to split again, and calls each a task", {tasks}),
             .uses = {next.tasks.id, buckets_.id}});
        planner_.launch(AssignTiles{next, pieces_}, gridOf(tiles),
                        {.shape = PassShape::Prepare,
                         .group = levelName(levels_ + 1),
                         .detail = "share out",
                         .purpose = withNumbers("The tasks are cut into tiles of up to {} keys, one for each block",
                                                {shape_.tileLength}),
                         .uses = {next.tiles.id, next.tasks.id},
                         .consults = withPieces({})});
        return next;
    }

    /// False if that leaves nothing to sort.
    bool split(const SplitQueue& queue, u32 count, bool isPlanned, bool isFollowed) {
        std::vector<std::string> names(count);
        for (u32 bucket = 0; bucket < count; ++bucket)
            names[bucket] = std::to_string(bucket);
        const SplitLevel<Code> level = {levelName(++levels_),
                                        keys_,
                                        queue,
                                        planner_.onHost(queue.tasks).ranges(),
                                        planner_.onHost(queue.tiles).ranges(),
                                        shape_.threads,
                                        count,
                                        names,
                                        isPlanned,
                                        isFollowed};
        const SplitChoice<Rule> choice = method_.choose(level);
        const Table counts = planner_.bucketTable("bucket counts", names, level.tiles.count);
        const bool groups = shape_.gathers && isPlanned;
        Table starts;
        if (groups)
            starts = groupTiles(level, choice, counts);
        else
            countTiles(level, choice, counts);
        const ScannedTable scanned =
            planner_.scan(counts, "block offsets", "totals",
                          {.group = level.group,
                           .detail = "scan",
                           .purpose = "A prefix sum tells each block how many keys of each bucket come before it"});
        placeBuckets(level, choice, scanned);
        pieces_ = {};
        if (groups && !choice.endsTheSort && (isFollowed || demanded(0) == 0)) {
            pieces_ = {queue, count, scanned, starts};
            if (!isFollowed)
                gatherAndFinish(level.group);
            return isFollowed;
        }
        scatterTiles(level, choice, scanned.offsets);
        return !choice.endsTheSort;
    }

    LaunchShape gridForGrouping(const SplitLevel<Code>& level, const SplitChoice<Rule>& choice) const {
        return {level.tiles.count, level.threads,
                choice.sharedBytes + scatterSharedBytes<Code>(shape_.tileLength, level.threads, level.buckets,
                                                              Searches<typename Rule::Buckets>)};
    }

    /// Returns the table of where the pieces start.
    Table groupTiles(const SplitLevel<Code>& level, const SplitChoice<Rule>& choice, const Table& counts) {
        const Table starts = planner_.bucketTable("piece starts", level.bucketNames, level.tiles.count);
        const auto pieceAt = [starts = planner_.onHost(starts), counts = planner_.onHost(counts),
                              buckets = level.buckets](u32 piece) {
            const u32 start = starts(piece % buckets, piece / buckets);
            return Range{start, start + counts(piece % buckets, piece / buckets)};
        };
        // Millions of pieces would take long to list, and are too narrow to see.
        const RangeList pieces = {level.tiles.count * level.buckets, pieceAt};
        const ChunkSet chunks = pieces.count <= 1 << 16 ? namedBuckets(pieces, level, ChunkRole::Open)
                                                        : ChunkSet(level.tiles, ChunkRole::Open);
        std::swap(keys_, other_);
        const std::string tile =
            pieces_.exist() ? "gathers up to {} keys of a task and groups them" : "groups its tile of up to {} keys";
        planner_.launch(
            GroupTile<Code, Rule>{other_, keys_, pieces_, level.queue, choice.rule, counts, starts},
            gridForGrouping(level, choice),
            {.shape = PassShape::Scatter,
             .group = level.group,
             .detail = "group",
             .purpose = withNumbers("Each block " + tile + " into {} buckets, ", {shape_.tileLength, level.buckets}) +
                        choice.how + ", keeping their order",
             .uses = {keys_.id, other_.id, starts.id, counts.id, choice.buffer},
             .consults = withPieces({level.queue.tiles.id, level.queue.tasks.id}),
             .array = keys_.id,
             .chunks = Chunking::among(shape_.n, {chunks}),
             .blocks = blocksOver(level.tiles),
             .bucketNames = level.bucketNames});
        return starts;
    }

    static ChunkSet namedBuckets(RangeList ranges, const SplitLevel<Code>& level, ChunkRole role) {
        return {std::move(ranges), [names = level.bucketNames, role](u32 bucket, Chunk& chunk) {
                    chunk.role = role;
                    chunk.label = names[bucket % names.size()];
                }};
    }

    void countTiles(const SplitLevel<Code>& level, const SplitChoice<Rule>& choice, const Table& counts) {
        std::vector<BufferId> uses = {keys_.id, counts.id, choice.buffer};
        if (!level.isPlanned)
            uses.push_back(other_.id);
        planner_.launch(
            CountTile<Code, Rule>{keys_, level.isPlanned ? Items<Code>() : other_, level.queue, choice.rule, counts},
            {level.tiles.count, level.threads, choice.sharedBytes + level.buckets * 4},
            {.shape = PassShape::Count,
             .group = level.group,
             .detail = "count",
             .purpose = withNumbers("Each block counts its tile's keys into {} buckets, ", {level.buckets}) +
                        choice.how + (level.isPlanned ? "" : ", and copies them aside"),
             .uses = uses,
             .consults = {level.queue.tiles.id},
             .blocks = blocksOver(level.tiles),
             .bucketNames = level.bucketNames});
    }

    void placeBuckets(const SplitLevel<Code>& level, const SplitChoice<Rule>& choice, const ScannedTable& scanned) {
        buckets_ = {planner_.table("buckets", bucketRows(), "bucket", level.tasks.count * level.buckets)};
        demand_ = planner_.table("to split again", {"buckets", "blocks"}, "task", level.tasks.count);
        planner_.launch(PlaceBuckets<Rule>{level.queue, choice.rule, scanned, level.isFollowed ? 0 : shape_.longest + 1,
                                           buckets_, demand_},
                        {level.tasks.count, level.buckets, 0},
                        {.shape = PassShape::Prepare,
                         .group = level.group,
                         .detail = "place",
                         .purpose = level.isFollowed
                                        ? "The sums give each bucket its range"
                                        : withNumbers("The sums give each bucket its range, and any with more than {} "
                                                      "keys is marked to be split again",
                                                      {shape_.longest}),
                         .uses = {buckets_.id, scanned.totals.id, scanned.offsets.id, demand_.id, choice.buffer},
                         .consults = {level.queue.tasks.id},
                         .blocks = blocksOver(level.tasks)});
    }

    void scatterTiles(const SplitLevel<Code>& level, const SplitChoice<Rule>& choice, const Table& offsets) {
        if (level.isPlanned)
            std::swap(keys_, other_);
        const ChunkSet chunks = namedBuckets(planner_.onHost(buckets_).ranges(), level,
                                             choice.endsTheSort ? ChunkRole::Settled : ChunkRole::Open);
        planner_.launch(
            ScatterTile<Code, Rule>{other_, keys_, level.queue, choice.rule, offsets, buckets_},
            gridForGrouping(level, choice),
            {.shape = PassShape::Scatter,
             .group = level.group,
             .detail = "scatter",
             .purpose = "Each key goes to its bucket, " + choice.how + ", and the keys of a bucket keep their order",
             .uses = {keys_.id, other_.id, buckets_.id, choice.buffer, offsets.id},
             .consults = {level.queue.tiles.id},
             .array = keys_.id,
             .chunks = Chunking::among(shape_.n, {chunks}),
             .blocks = blocksOver(level.tiles),
             .bucketNames = level.bucketNames});
    }

    void finish(const std::string& group) {
        launchFinish(
            Method::Finish::of(keys_, buckets_, shape_.longest), group,
            withNumbers("Each bucket of up to {} keys is sorted by one block, in shared memory", {shape_.longest}),
            {keys_.id, buckets_.id});
    }

    void gatherAndFinish(const std::string& group) {
        auto kernel = Method::Finish::Gathering::of(other_, buckets_, shape_.longest);
        kernel.grouped = keys_;
        kernel.pieces = pieces_;
        launchFinish(kernel, group, "A block gathers each bucket from the tiles, and sorts it in shared memory",
                     {keys_.id, other_.id, buckets_.id, pieces_.starts.id});
    }

    std::vector<BufferId> withPieces(std::vector<BufferId> uses) const {
        if (pieces_.exist())
            uses.insert(uses.end(), {pieces_.starts.id, pieces_.counts.offsets.id, pieces_.counts.totals.id,
                                     pieces_.queue.tasks.id});
        return uses;
    }

    void launchFinish(const auto& kernel, const std::string& group, const std::string& purpose,
                      const std::vector<BufferId>& uses) {
        const HostTable buckets = planner_.onHost(buckets_);
        const auto describe = [buckets](u32 bucket, Chunk& chunk) {
            chunk.role = buckets(splitAgainRow, bucket) ? ChunkRole::Open : ChunkRole::Settled;
        };
        planner_.launch(kernel, kernel.grid(),
                        {.shape = PassShape::Merge,
                         .group = group,
                         .detail = "finish",
                         .purpose = purpose,
                         .uses = uses,
                         .consults = withPieces({}),
                         .array = kernel.keys.id,
                         .chunks = Chunking::among(shape_.n, {{buckets.ranges(), describe}}),
                         .blocks = blocksOver(buckets.ranges())});
    }

    Planner& planner_;
    BucketSortShape shape_;
    Items<Code> keys_;
    Items<Code> other_;
    Method method_;
    u32 levels_ = 0;
    /// Of the latest level.
    RangeTable buckets_;
    Table demand_;
    BucketPieces pieces_;
};

} // namespace sortscope
