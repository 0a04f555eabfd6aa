#include "core/files/lesson/checksum.h"

#include "core/base/parallel.h"
#include "core/keys/bytes.h"
#include "core/keys/dice.h"

#include <atomic>

namespace sortscope {

u64 checksumOf(const KeyVector& values) {
    // A sum, so that the cores can share it in any order.
    std::atomic<u64> total = 0;
    const auto addUp = [&]<class Value>(const std::vector<Value>& all) {
        parallelFor(static_cast<u32>(all.size()), 1U << 16, [&](Range range) {
            u64 sum = 0;
            for (u32 index = range.begin; index < range.end; ++index)
                sum += scramble(scramble(index + u64{1}) + bitsOf(all[index]));
            total += sum;
        });
    };
    std::visit(addUp, values);
    return total;
}

} // namespace sortscope
