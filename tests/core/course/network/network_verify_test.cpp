#include "core/course/network/read.h"
#include "core/course/network/report.h"
#include "core/sorts/algorithms/best_networks.h"
#include "tests/support/harness.h"

#include <QTest>

#include <random>

namespace sortscope {
namespace {

/// Runs one 0-1 input, with wire 0 in the lowest bit, and marks the comparators that swap.
bool sortsBits(const Network& network, u64 bits, std::vector<bool>& swapped) {
    std::size_t index = 0;
    for (const auto& layer : network.layers) {
        for (const WirePair pair : layer) {
            if ((bits >> pair.first & 1) > (bits >> pair.last & 1)) {
                bits ^= u64{1} << pair.first | u64{1} << pair.last;
                swapped[index] = true;
            }
            ++index;
        }
    }
    for (u32 wire = 0; wire + 1 < network.wires; ++wire)
        if ((bits >> wire & 1) > (bits >> (wire + 1) & 1))
            return false;
    return true;
}

bool reallyFails(const Network& network, const Verdict& verdict) {
    if (!verdict.counterexample)
        return false;
    u64 bits = 0;
    for (u32 wire = 0; wire < network.wires; ++wire)
        bits |= u64{verdict.counterexample->at(wire)} << wire;
    std::vector<bool> swapped(network.size());
    return !sortsBits(network, bits, swapped);
}

std::vector<WirePair> brickWall(u32 wires) {
    std::vector<WirePair> sequence;
    for (u32 layer = 0; layer < wires; ++layer)
        for (u32 wire = layer % 2; wire + 1 < wires; wire += 2)
            sequence.push_back({wire, wire + 1});
    return sequence;
}

std::vector<WirePair> bitonicSequence(u32 wires) {
    std::vector<WirePair> sequence;
    for (u32 size = 2; size <= wires; size *= 2)
        for (u32 stride = size / 2; stride > 0; stride /= 2)
            for (u32 wire = 0; wire < wires; ++wire)
                if ((wire & stride) == 0)
                    sequence.push_back((wire & size) == 0 ? WirePair{wire, wire + stride}
                                                          : WirePair{wire + stride, wire});
    return sequence;
}

QString verdictText(std::string_view text) {
    const Network network = parseNetwork(text);
    QString all;
    for (const std::string& line : describeVerdict(network, verifyNetwork(network)))
        all += QString::fromStdString(line) + '\n';
    return all;
}

} // namespace

class NetworkVerifyTest : public QObject {
    Q_OBJECT

private slots:
    void builtInNetworksSortAndAreTheBestKnown() {
        for (const Network& network : builtInNetworks()) {
            const Verdict verdict = verifyNetwork(network);
            QVERIFY(verdict.sorts());
            QVERIFY(verdict.neverSwap.empty());
            QCOMPARE(network.size(), bestKnown(network.wires).value_or(BestKnown{}).size);
        }
    }

    void removingAnyComparatorIsCaught() {
        std::vector<Network> networks(builtInNetworks().begin(), builtInNetworks().end());
        networks.push_back(scheduleNetwork(20, brickWall(20)));
        networks.push_back(scheduleNetwork(32, bitonicSequence(32)));
        for (const Network& network : networks) {
            for (u32 removed = 0; removed < network.size(); ++removed) {
                std::vector<WirePair> sequence = network.comparators();
                sequence.erase(sequence.begin() + removed);
                const Network broken = scheduleNetwork(network.wires, sequence);
                QVERIFY(reallyFails(broken, verifyNetwork(broken)));
            }
        }
    }

    // The small state limits force the search in batches, which otherwise only wide networks reach.
    void agreesWithTryingEveryInput() {
        std::mt19937 random(11);
        int sorting = 0;
        for (int round = 0; round < 600; ++round) {
            const u32 wires = 2 + random() % 9;
            std::vector<WirePair> sequence;
            for (u32 count = random() % 30; count > 0; --count) {
                const u32 first = random() % wires;
                sequence.push_back({first, static_cast<u32>((first + 1 + random() % (wires - 1)) % wires)});
            }
            for (const WirePair pair : brickWall(wires))
                if (random() % 12 != 0)
                    sequence.push_back(pair);
            const Network network = scheduleNetwork(wires, sequence);

            std::vector<bool> swapped(network.size());
            bool sorts = true;
            for (u64 bits = 0; bits < u64{1} << wires; ++bits)
                sorts &= sortsBits(network, bits, swapped);
            std::vector<ComparatorPlace> idle;
            for (u32 layer = 0, index = 0; sorts && layer < network.depth(); ++layer)
                for (const WirePair pair : network.layers[layer])
                    if (!swapped[index++])
                        idle.push_back({layer, pair});
            sorting += sorts ? 1 : 0;

            for (const u32 limit : {defaultStateLimit, 12U, 0U}) {
                const Verdict verdict = verifyNetwork(network, {}, limit);
                QCOMPARE(verdict.sorts(), sorts);
                QCOMPARE(verdict.neverSwap, idle);
                QVERIFY(sorts || reallyFails(network, verdict));
            }
        }
        QVERIFY(sorting > 100 && sorting < 500);
    }

    void provesAndRefutesAtSixtyFourWires() {
        std::vector<WirePair> sequence = bitonicSequence(64);
        QVERIFY(verifyNetwork(scheduleNetwork(64, sequence)).sorts());
        sequence.pop_back();
        const Network broken = scheduleNetwork(64, sequence);
        QVERIFY(reallyFails(broken, verifyNetwork(broken)));
    }

    void longSearchReportsProgressAndStops() {
        u64 furthest = 0;
        const Progress progress([&](u64 done, u64) { return (furthest = done) == 0; });
        QVERIFY_THROWS_EXCEPTION(Cancelled, verifyNetwork(scheduleNetwork(40, brickWall(40)), progress, 1U << 14));
        QVERIFY(furthest > 0);
    }

    void describesTheVerdict() {
        QVERIFY(verdictText("0:1,1:2").contains("1 of the 8 inputs of zeros and ones: 110\n"));
        QVERIFY(verdictText("0:1,1:2").contains("Failing input: 1 1 0"));
        QVERIFY(verdictText("0:1,2:3,0:2,1:3").contains(": 0101, 0110, 1001, 1010\n"));
        QVERIFY(verdictText("1:2").contains("numbered from 1?"));
        const QString wasteful = verdictText("0:1,1:2,0:1,0:2");
        QVERIFY(wasteful.contains("Comparators: 4, 1 more than the proven minimum, 3"));
        QVERIFY(wasteful.contains("0:2 in layer 4"));
    }
};

SORTSCOPE_TEST(NetworkVerifyTest)

} // namespace sortscope

#include "network_verify_test.moc"
