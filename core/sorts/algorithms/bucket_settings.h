#pragma once

#include "core/sorts/algorithms/bucket_split.h"
#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// The settings of radix-msd and sample, and what follows from them. See BucketSort for a `Method`.

namespace sortscope {

/// Up to this n, a thread has one key, and only the first level is planned.
inline constexpr u32 smallBucketSort = 1024;

/// The numbers that follow from n and the settings.
struct BucketSortShape {
    u32 n;
    u32 mostBuckets;
    /// The longest bucket that one block finishes.
    u32 longest;
    u32 threads;
    u32 tileLength;
    bool gathers;

    BucketSortShape(u32 n, u32 codeBytes, const Settings& settings)
        : n(n), mostBuckets(settings.at("buckets")), longest(settings.at("tile")),
          threads(n <= smallBucketSort ? greater(mostBuckets, n <= 128 ? 8 : 32) : bucketThreads),
          tileLength(threads * (n <= smallBucketSort ? 1
                                : codeBytes == 4     ? splitKeysPerThread<u32>
                                                     : splitKeysPerThread<u64>)),
          gathers(settings.contains("gather") && settings.at("gather") == 1) {}

    /// The buckets of each planned level, enough in all for an average of `aim` keys.
    std::vector<u32> plannedBuckets(u32 aim) const {
        if (n <= smallBucketSort)
            return {mostBuckets};
        std::vector<u32> counts;
        u32 bits = greater(ceilLog2(divideUp(n, greater(aim, 1))), 1);
        for (u32 levels = divideUp(bits, ceilLog2(mostBuckets)); levels > 0; --levels) {
            counts.push_back(1U << divideUp(bits, levels));
            bits -= divideUp(bits, levels);
        }
        return counts;
    }

    /// Every bucket costs a block in the finish, so many tasks get fewer each.
    u32 bucketsFor(u32 tasks) const { return lesser(greater(paddedLength(4 * n / longest / tasks), 16), mostBuckets); }
};

template <template <class> class Method>
void chooseBucketSortSettings(SettingsChooser& settings) {
    const u32 capacity = settings.itemBytes() == 8 ? Method<u32>::Finish::capacity : Method<u64>::Finish::capacity;
    const u32 n = settings.n();
    settings.oneOf("buckets", n <= 128 ? 4 : n <= smallBucketSort ? 16 : 256, doublings(2, 256));
    // Every bucket has a block and a column in the tables, so there must not be too many.
    const u32 tile = n <= 16 ? 6 : n <= 64 ? 12 : n <= smallBucketSort ? 32 : capacity;
    settings.between("tile", tile, greater(n >> 18, 2), capacity);
}

template <template <class> class Method>
Blanks bucketSortBlanks(const RunSpec& spec, const Settings& settings) {
    const u32 bytes = codeBytes(spec.data->type());
    const BucketSortShape shape(spec.data->size(), bytes, settings);
    const u32 finishThreads =
        bytes == 4 ? Method<u32>::Finish::threadsFor(shape.longest) : Method<u64>::Finish::threadsFor(shape.longest);
    Blanks blanks = {{"split-tile", std::to_string(shape.tileLength)},
                     {"threads", std::to_string(shape.threads)},
                     {"finish-threads", std::to_string(finishThreads)},
                     {"bins", std::to_string(1U << Method<u32>::Finish::binBitsFor(shape.longest))}};
    if (shape.gathers)
        blanks["gathers"] = "";
    for (const u32 count : shape.plannedBuckets(Method<u32>::aim(shape.longest)))
        blanks["planned"] += std::to_string(count) + ",\t";
    return blanks;
}

inline std::string bucketFinishRule(const Settings& settings) {
    return withNumbers("The keys of a bucket keep their order. One pass then sorts every bucket of up to {} keys, and "
                       "the longer ones are split again. An input that short is one bucket.",
                       {settings.at("tile")});
}

template <template <class> class Method>
std::vector<SettingInfo> bucketSortSettings() {
    return {
        {"buckets", "The most buckets into which one level splits", "a power of two from 2 to 256", doublings(2, 256)},
        {"tile",
         "The longest bucket that one block sorts in shared memory",
         labelWith("2 to {} ({} for 64-bit keys), and at least n / 2^18",
                   {Method<u32>::Finish::capacity, Method<u64>::Finish::capacity}),
         {4, 6, 8, 12, 16, 32, 64, 256, 1024, 2304}}};
}

} // namespace sortscope
