#include "core/recorded/gpu/key_order.h"

#include "core/keys/bytes.h"
#include "core/recorded/keys/inputs.h"

#include <algorithm>
#include <atomic>

namespace sortscope {
namespace {

std::vector<KeyField> fieldsFor(u64 bytes) {
    std::vector<KeyField> fields;
    for (const u32 stride : {4, 8, 2, 1, 16, 12})
        for (const KeyType type : keyTypes())
            if (const auto width = static_cast<u32>(keyBytes(type));
                bytes % stride == 0 && bytes >= 2 * stride && stride % width == 0 && (width == stride || width >= 4))
                for (u32 offset = 0; offset < stride; offset += width)
                    fields.push_back({type, stride, offset});
    return fields;
}

bool isSortedThroughout(const DeviceMemory& memory, MemoryView result, const KeyField& field) {
    std::atomic<bool> rises = false;
    std::atomic<bool> falls = false;
    memory.readInPieces(result, [&](u64 offset, std::string_view cells) {
        const Address begin = result.extent.begin + offset;
        const Extent seam = result.extent.within({begin - std::min<u64>(offset, field.stride), begin + field.stride});
        for (const Slopes slopes : {slopesOf(field, field.read(rises && falls ? "" : cells)),
                                    slopesOf(field, field.read(memory.read({seam, result.time})))}) {
            if (slopes.rises > 0)
                rises = true;
            if (slopes.falls > 0)
                falls = true;
        }
    });
    return !rises || !falls;
}

} // namespace

std::string readSample(const DeviceMemory& memory, MemoryView cells) {
    constexpr u64 parts = 16;
    constexpr u64 partBytes = orderSampleBytes / parts;
    const Extent whole = cells.extent;
    std::string sample;
    for (u64 part = 0; part < parts; ++part) {
        const Address begin = whole.begin + std::max(whole.size() / parts / partBytes, u64{1}) * partBytes * part;
        sample += memory.read({whole.within({begin, begin + partBytes}), cells.time});
    }
    return sample;
}

bool lookLikeIndices(const DeviceMemory& memory, MemoryView cells) {
    KeyBits sample = KeyField{KeyType::UInt32}.read(memory.readStart(cells, orderSampleBytes));
    std::ranges::sort(sample);
    return sample.size() >= 2 && sample.back() < cells.extent.size() / 2 &&
           std::ranges::adjacent_find(sample) == sample.end();
}

KeyOrder orderOf(const KeyField& field, std::string_view cells) {
    const auto [rises, falls] = slopesOf(field, field.read(cells));
    return {field, rises + falls == 0 ? 0 : static_cast<double>(std::max(rises, falls)) / (rises + falls),
            rises == 0 || falls == 0};
}

std::vector<KeyOrder> rankOrders(std::string_view sample, u64 bytes, const TracedLaunch& launch, bool prefersWide) {
    const std::vector<KeyType>& types = launch.name->types;
    const auto isNamed = [&](const KeyField& field) {
        const auto first = std::ranges::find(types, field.bytes(), keyBytes);
        return first != types.end() && *first == field.type;
    };
    std::vector<KeyOrder> orders;
    for (const KeyField& field : fieldsFor(bytes))
        if (!field.isFloat() || isNamed(field) || lookLikeFloats(field, sample))
            orders.push_back(orderOf(field, sample));
    std::ranges::stable_sort(orders, std::greater(), [&](const KeyOrder& order) {
        const KeyField& field = order.field;
        const bool isWholeCell = field.bytes() == field.stride;
        // Chance gives a share of a half, and a member that is always the same says nothing.
        return std::tuple(order.isSorted && (isWholeCell || order.share > 0) ? 1
                          : order.share < 0.75                               ? 0
                                                                             : order.share,
                          std::ranges::binary_search(launch.numbers, bytes / field.stride), isWholeCell, isNamed(field),
                          prefersWide ? field.stride : 0, field.isFloat());
    });
    return orders;
}

KeyOrder judgeOrder(const DeviceMemory& memory, MemoryView input, MemoryView result, const KeyCode& code,
                    const TracedLaunch& launch) {
    const Extent whole = result.extent;
    std::string sample = readSample(memory, result);
    code.decode(sample);
    // Cells that have not moved are a permutation at any width.
    const bool isWhole = findKeysIn(memory, input, result).has_value();
    const std::vector<KeyOrder> orders =
        rankOrders(sample, whole.size(), launch, isWhole && !memory.areEqual(input, result));
    std::vector<u32> refuted;
    for (KeyOrder order : isWhole ? orders : std::vector<KeyOrder>()) {
        const u32 stride = order.field.stride;
        if (std::ranges::count(refuted, stride) > 0)
            continue;
        if (hashCells(memory, input, stride) != hashCells(memory, result, stride, code)) {
            refuted.push_back(stride);
            continue;
        }
        order.isPermutation = true;
        order.isSorted = order.isSorted && (whole.size() <= orderSampleBytes || !code.isPlain() ||
                                            isSortedThroughout(memory, result, order.field));
        return order;
    }
    const u32 stride = launch.name->types.empty() ? 4 : static_cast<u32>(keyBytes(launch.name->types.front()));
    const auto likeliest = std::ranges::find(orders, stride, [](const KeyOrder& order) { return order.field.stride; });
    return {likeliest == orders.end() ? KeyField{KeyType::UInt8, 1} : likeliest->field};
}

} // namespace sortscope
