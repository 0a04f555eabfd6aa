#include "core/course/network/verify.h"

#include "core/base/parallel.h"
#include "core/course/network/wire_states.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>
#include <utility>

namespace sortscope {
namespace {

using SwapFlags = std::bitset<Network::maxComparators>;

constexpr u64 progressScale = 1'000'000;

/// Wires that comparators have joined so far. What stands on them is independent of all other wires.
struct Cluster {
    WireStates states;
    std::vector<WirePair> history;
};

/// A share of the combined states on its way through the comparators that no cluster could take.
struct StateBatch {
    WireStates states;
    std::size_t next = 0;
    double share = 0;
    SwapFlags swapped;
};

class Verifier {
public:
    Verifier(const Network& network, const Progress& progress, u32 stateLimit)
        : network_(network), progress_(progress), stateLimit_(stateLimit), batchSize_(greater(stateLimit >> 8, 2)),
          sequence_(network.comparators()), clusterOf_(network.wires), waiting_(sequence_.size()) {
        std::iota(clusterOf_.begin(), clusterOf_.end(), 0);
        std::iota(waiting_.begin(), waiting_.end(), 0);
        for (u32 wire = 0; wire < network.wires; ++wire)
            clusters_.push_back({WireStates(u64{1} << wire), {}});
    }

    Verdict run() {
        while (const auto ready = cheapestReady()) {
            progress_.report(0, 0);
            absorb(waiting_[*ready]);
            waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(*ready));
        }
        Verdict verdict;
        if (!waiting_.empty())
            verdict.counterexample = tryRotations();
        if (verdict.sorts())
            verdict.counterexample = finishInBatches();

        for (u32 layer = 0, index = 0; verdict.sorts() && layer < network_.depth(); ++layer)
            for (const WirePair pair : network_.layers[layer])
                if (!swapped_[index++])
                    verdict.neverSwap.push_back({layer, pair});
        return verdict;
    }

private:
    /// Of the waiting comparators that no earlier one holds up, the one that leaves the fewest states to work on. One
    /// inside a cluster comes first, since it tends to shrink the cluster before the next join multiplies it.
    std::optional<std::size_t> cheapestReady() const {
        std::optional<std::size_t> best;
        u64 bestCost = ~u64{0};
        u64 heldUp = 0;
        for (std::size_t i = 0; i < waiting_.size(); ++i) {
            const WirePair pair = sequence_[waiting_[i]];
            const u64 wires = u64{1} << pair.first | u64{1} << pair.last;
            const bool joins = clusterOf_[pair.first] != clusterOf_[pair.last];
            const u64 states = statesOn(pair.first) * (joins ? statesOn(pair.last) : 1);
            if (const u64 cost = joins ? states : 0;
                (heldUp & wires) == 0 && states <= stateLimit_ && cost < bestCost) {
                best = i;
                bestCost = cost;
            }
            heldUp |= wires;
        }
        return best;
    }

    u64 statesOn(u32 wire) const { return clusters_[clusterOf_[wire]].states.size(); }

    void absorb(u32 comparator) {
        const WirePair pair = sequence_[comparator];
        const u32 kept = clusterOf_[pair.first];
        const u32 joined = clusterOf_[pair.last];
        Cluster& cluster = clusters_[kept];
        if (kept != joined) {
            Cluster other = std::exchange(clusters_[joined], {WireStates(), {}});
            cluster.states.dropDuplicates();
            other.states.dropDuplicates();
            const std::array<const WireStates*, 2> sets = {&cluster.states, &other.states};
            cluster.states = WireStates::combine(sets, 0, u64{cluster.states.size()} * other.states.size());
            cluster.history.insert(cluster.history.end(), other.history.begin(), other.history.end());
            std::replace(clusterOf_.begin(), clusterOf_.end(), joined, kept);
        }
        swapped_[comparator] = cluster.states.compare(pair);
        cluster.history.push_back(pair);
    }

    /// Before a long search: most broken networks fail on one block of ones, or of zeros, somewhere.
    std::optional<std::vector<u32>> tryRotations() const {
        std::vector<u32> input(network_.wires, 0);
        for (u32 ones = 1; ones < network_.wires; ++ones) {
            input[ones - 1] = 1;
            for (u32 turn = 0; turn < network_.wires; ++turn) {
                const auto output = applyNetwork(network_, input);
                if (!std::is_sorted(output.begin(), output.end()))
                    return input;
                std::rotate(input.begin(), input.begin() + 1, input.end());
            }
        }
        return std::nullopt;
    }

    /// Takes every combination of the clusters' states through the waiting comparators, a few batches at a time.
    std::optional<std::vector<u32>> finishInBatches() {
        std::vector<const WireStates*> sets;
        std::vector<WirePair> history;
        u64 total = 1;
        for (u32 wire = 0; wire < network_.wires; ++wire) {
            if (clusterOf_[wire] != wire)
                continue;
            Cluster& cluster = clusters_[wire];
            cluster.states.dropDuplicates();
            sets.push_back(&cluster.states);
            history.insert(history.end(), cluster.history.begin(), cluster.history.end());
            total *= cluster.states.size();
        }
        for (const u32 comparator : waiting_)
            history.push_back(sequence_[comparator]);

        // Rounds have a fixed width, so that the counterexample does not depend on the number of cores.
        constexpr std::size_t roundWidth = 16;
        std::vector<StateBatch> stack;
        double done = 0;
        for (u64 begin = 0; begin < total || !stack.empty();) {
            progress_.report(static_cast<u64>(done * progressScale), progressScale);
            while (stack.size() < roundWidth && begin < total) {
                const u64 end = std::min(total, begin + batchSize_);
                stack.push_back({WireStates::combine(sets, begin, end), 0, double(end - begin) / double(total), {}});
                begin = end;
            }
            const auto first = stack.end() - static_cast<std::ptrdiff_t>(std::min(roundWidth, stack.size()));
            std::vector<StateBatch> round(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
            stack.erase(first, stack.end());
            parallelFor(static_cast<u32>(round.size()), 1, [&](Range range) {
                for (u32 i = range.begin; i < range.end; ++i)
                    advance(round[i]);
            });

            for (StateBatch& batch : round) {
                swapped_ |= batch.swapped;
                if (batch.next < waiting_.size()) {
                    batch.share /= 2;
                    stack.push_back({batch.states.splitOff(), batch.next, batch.share, {}});
                    stack.push_back(std::move(batch));
                } else if (const auto path = batch.states.findUnsorted(network_.wires)) {
                    return WireStates::failingInput(network_.wires, history, *path);
                } else {
                    done += batch.share;
                }
            }
        }
        return std::nullopt;
    }

    /// Stops early if the batch has grown so much that it should be split.
    void advance(StateBatch& batch) const {
        while (batch.next < waiting_.size() && batch.states.size() <= 2 * batchSize_) {
            const u32 comparator = waiting_[batch.next++];
            batch.swapped[comparator] = batch.states.compare(sequence_[comparator]);
        }
    }

    const Network& network_;
    const Progress& progress_;
    u64 stateLimit_;
    u64 batchSize_;
    std::vector<WirePair> sequence_;
    /// A cluster that was joined to another stays here, empty.
    std::vector<Cluster> clusters_;
    std::vector<u32> clusterOf_;
    /// Indices into sequence_: the comparators that no cluster has taken.
    std::vector<u32> waiting_;
    SwapFlags swapped_;
};

} // namespace

Verdict verifyNetwork(const Network& network, const Progress& progress, u32 stateLimit) {
    return Verifier(network, progress, stateLimit).run();
}

} // namespace sortscope
