#include "core/bench/baseline.h"

#include "core/sorts/kernels/memory.h"

#include <algorithm>

namespace sortscope {
namespace {

template <class Code>
class StandardSort final : public BaselineSort {
public:
    StandardSort(std::span<const u64> codes, bool stable) : stable_(stable) {
        for (const u64 code : codes)
            input_.push_back({static_cast<Code>(code), static_cast<u32>(input_.size())});
    }

    void reset() override { items_ = input_; }

    void sort() override {
        const auto less = [](Item<Code> a, Item<Code> b) { return a.key < b.key; };
        if (stable_)
            std::stable_sort(items_.begin(), items_.end(), less);
        else
            std::sort(items_.begin(), items_.end(), less);
    }

    std::vector<u64> codes() override {
        std::vector<u64> codes(items_.size());
        std::ranges::transform(items_, codes.begin(), &Item<Code>::key);
        return codes;
    }

private:
    bool stable_;
    std::vector<Item<Code>> input_;
    std::vector<Item<Code>> items_;
};

} // namespace

std::string_view baselineName(Baseline baseline) {
    switch (baseline) {
    case Baseline::StdSort: return "std::sort";
    case Baseline::StdStableSort: return "std::stable_sort";
    case Baseline::CubRadix: return "CUB radix sort";
    case Baseline::CubMerge: return "CUB merge sort";
    case Baseline::PlainBitonic: return "plain bitonic, a launch per layer";
    case Baseline::PlainTiledBitonic: return "plain tiled bitonic";
    case Baseline::ThreadPerChunkMerge: return "plain merge, a thread per chunk";
    }
    return {};
}

std::unique_ptr<BaselineSort> standardSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes) {
    if (baseline != Baseline::StdSort && baseline != Baseline::StdStableSort)
        return nullptr;
    if (codeBytes == 4)
        return std::make_unique<StandardSort<u32>>(codes, baseline == Baseline::StdStableSort);
    return std::make_unique<StandardSort<u64>>(codes, baseline == Baseline::StdStableSort);
}

} // namespace sortscope
