#include "core/analysis/memory_model.h"
#include "core/keys/generate.h"
#include "core/run/run.h"
#include "tests/support/harness.h"

#include <QTest>

#include <algorithm>

namespace sortscope {
namespace {

/// A warp's 4-byte words.
std::vector<u64> wordsFrom(u64 first, u64 stride) {
    std::vector<u64> addresses;
    for (u64 lane = 0; lane < 32; ++lane)
        addresses.push_back(4 * (first + lane * stride));
    return addresses;
}

} // namespace

class MemoryModelTest : public QObject {
    Q_OBJECT

private slots:
    void sectorsAreThePublishedOnes() {
        QCOMPARE(sectorsTouched(wordsFrom(0, 1), 4).size(), 4);
        QCOMPARE(sectorsTouched(wordsFrom(1, 1), 4).size(), 5);
        QCOMPARE(sectorsTouched(wordsFrom(0, 2), 4).size(), 8);
        QCOMPARE(sectorsTouched(wordsFrom(0, 1000), 4).size(), 32);
    }

    void conflictsAreThePublishedOnes() {
        const auto degree = [](u64 stride) { return std::ranges::max(wordsPerBank(wordsFrom(0, stride), 4)); };
        QCOMPARE(degree(1), 1);
        QCOMPARE(degree(2), 2);
        QCOMPARE(degree(32), 32);
        QCOMPARE(degree(33), 1);
        // One word is broadcast.
        QCOMPARE(degree(0), 1);
    }

    void aWideCellCoversSeveralWords() {
        const std::vector<u64> address = {24};
        QCOMPARE(sectorsTouched(address, 16), (std::vector<u64>{0, 1}));
        QCOMPARE(std::ranges::count(wordsPerBank(address, 16), 1), 4);
    }

    void aBitonicLayerCoalescesOnlyAtLongStrides() {
        Run run({std::make_shared<Dataset>(generate("random", 64))}, test::backendUnderTest());
        // The last six passes have the strides 32 down to 1, over 8-byte cells.
        for (const auto& [pass, stride, sectors] : {std::tuple(16U, 32U, 8U), {21U, 1U, 16U}}) {
            const Frame frame = run.frame(pass, {});
            QCOMPARE(frame.info().launch.threads, 32);
            const WarpActivity warp = analyseWarp(frame, std::nullopt, 0, 0, 32);
            QCOMPARE(warp.touched[0], (std::vector<u32>{0, stride}));
            QCOMPARE(warp.requests.size(), 4);
            // The two loads. Only the lanes that swap go on to store.
            for (const MemoryRequest& request : std::span(warp.requests).first(2)) {
                QCOMPARE(request.lanes.size(), 32);
                QCOMPARE(request.cost, sectors);
                QCOMPARE(request.leastCost, 8);
            }
            QCOMPARE(analyseWarp(frame, 0, 0, 1, 4).requests.front().cost, sectors / 8);
        }
    }
};

SORTSCOPE_TEST(MemoryModelTest)

} // namespace sortscope

#include "memory_model_test.moc"
