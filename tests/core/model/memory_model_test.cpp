#include "core/keys/generate.h"
#include "core/model/memory_model.h"
#include "core/model/run.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <functional>

namespace sortscope {
namespace {

/// A warp's 4-byte words.
std::vector<u64> wordsFrom(u64 first, u64 stride) {
    std::vector<u64> addresses;
    for (u64 lane = 0; lane < 32; ++lane)
        addresses.push_back(4 * (first + lane * stride));
    return addresses;
}

/// `cellOf` gives each lane's cell, or -1 for one that is idle.
MemoryRequest sharedRequest(EventKind kind, u32 bytes, const std::function<int(int)>& cellOf) {
    MemoryRequest request{.kind = kind};
    for (int lane = 0; lane < 32; ++lane) {
        if (const int cell = cellOf(lane); cell >= 0) {
            request.lanes.push_back(lane);
            request.addresses.push_back(u64{bytes} * cell);
        }
    }
    request.bytes = bytes;
    priceRequest(request, MemorySpace::Shared);
    return request;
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

    void wavefrontsAreThoseMeasuredOnAnH100() {
        QFile file(test::dataPath("wavefronts.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QJsonArray patterns = QJsonDocument::fromJson(file.readAll()).array();
        QVERIFY(patterns.size() >= 224);
        for (const auto& entry : patterns) {
            const QJsonObject pattern = entry.toObject();
            const int bytes = pattern["bytes"].toInt();
            const auto cellOf = [cells = pattern["cells"].toArray()](int lane) { return cells[lane].toInt(); };
            for (const auto& [kind, name] : {std::pair(EventKind::Load, "load"), {EventKind::Store, "store"}})
                QVERIFY2(
                    sharedRequest(kind, bytes, cellOf).cost == static_cast<u32>(pattern[name].toInt()),
                    qPrintable(
                        QStringLiteral("%1, %2 bytes, %3").arg(name).arg(bytes).arg(pattern["pattern"].toString())));
        }
    }

    void conflictsCountFromTheLeastWavefronts() {
        for (const u32 bytes : {4U, 8U, 16U}) {
            for (const auto& [stride, ways] : {std::pair(1, 1U), {2, 2U}, {4, 4U}, {33, 1U}, {32, 128 / bytes}}) {
                const MemoryRequest request =
                    sharedRequest(EventKind::Load, bytes, [stride = stride](int lane) { return lane * stride; });
                QCOMPARE(request.leastCost, bytes / 4);
                QCOMPARE(request.ways, ways);
                QCOMPARE(request.cost, ways * request.leastCost);
            }
            // A broadcast is no conflict, however many wavefronts it takes.
            const MemoryRequest broadcast = sharedRequest(EventKind::Store, bytes, [](int) { return 5; });
            QCOMPARE(broadcast.ways, 1);
            QCOMPARE(broadcast.cost, broadcast.leastCost);
        }
    }

    void theSwizzleFreesATileOf32BitKeysFromConflicts() {
        for (const auto& [type, ways] : {std::pair(KeyType::Int32, 1U), {KeyType::Int64, 2U}}) {
            BuiltInRun run({std::make_shared<Dataset>(generate("random", 4096, type)), "bitonic-tiled"},
                           test::backendUnderTest());
            const Frame frame = run.frame(1, {{0, 64}});
            u32 worst = 0;
            for (const MemoryRequest& request : analyseWarp(frame, std::nullopt, 0, 0, 32).requests)
                worst = greater(worst, request.ways);
            QCOMPARE(worst, ways);
        }
    }

    void eachLayoutHasItsOwnAddresses() {
        // By hand, for 8-byte cells. Step 1 has the stride 1, so its first load takes the even cells.
        for (const auto& [layout, cellOfLane9, ways, sharedBytes] :
             {std::tuple(0U, 18U, 2U, 512U), {1U, 19U, 1U, 544U}, {2U, 19U, 1U, 512U}}) {
            BuiltInRun run({std::make_shared<Dataset>(generate("random", 64)),
                            "bitonic-tiled",
                            {{"tile", 64}, {"layout", layout}}},
                           test::backendUnderTest());
            const Frame frame = run.frame(1, {});
            const MemoryRequest load = analyseWarp(frame, 1, 0, 0, 32).requests.front();
            QCOMPARE(load.addresses[9], 8 * cellOfLane9);
            QCOMPARE(load.addresses[31], 8U * (layout == 0 ? 62 : layout == 1 ? 65 : 61));
            QCOMPARE(load.ways, ways);
            QCOMPARE(frame.info().launch.sharedBytes, sharedBytes);
        }
    }

    void aWideCellCoversSeveralWords() {
        const std::vector<u64> address = {24};
        QCOMPARE(sectorsTouched(address, 16), (std::vector<u64>{0, 1}));
    }

    void aBitonicLayerCoalescesOnlyAtLongStrides() {
        BuiltInRun run({std::make_shared<Dataset>(generate("random", 64))}, test::backendUnderTest());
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
