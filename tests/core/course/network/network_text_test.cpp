#include "core/base/error.h"
#include "core/course/network/read.h"
#include "core/course/network/write.h"
#include "core/sorts/algorithms/best_networks.h"
#include "tests/support/harness.h"

#include <QTest>

#include <random>

namespace sortscope {

class NetworkTextTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryNotation_data() {
        QTest::addColumn<QString>("text");
        const auto add = [](const char* name, const QString& text) { QTest::newRow(name) << text; };
        add("pairs", "0:2,1:3,0:1,2:3,1:2");
        add("pairs in layers", "0:2, 1:3\r\n\r\n0 : 1,2:3,\r\n1:2\r\n");
        add("tuples", "[(0,2),(1,3),(0,1),(2,3),(1,2)]");
        add("tuples under a title",
            "Sorting network for 4 inputs, 5 CEs, 3 layers:\n\n[(0,2),(1,3)]\n[(0,1),(2,3)]\n[(1,2)]");
        add("lists", "[[0,2],[1,3],[0,1],[2,3],[1,2]]");
        add("nested lists", "net = [\n [[0, 2], [1, 3]],\n [[0, 1], [2, 3]],\n [[1, 2]],\n] # Bose-Nelson 7:7");
        add("labelled layers", "Layer 1: 0:2,1:3\nLayer 2: 0:1,2:3\nLayer 3: 1:2");
        add("braces", "{{0,2},{1,3},{0,1},{2,3},{1,2}};");
        add("two columns", "0 2\n1 3\n0,1\n2\t3\n1 2\n");
        add("swaps", "SWAP(0,2); SWAP(1,3); SWAP(0,1); SWAP(2,3); SWAP(1,2);");
        add("a C function",
            "void sort4(int* d) {\n#define SWAP(x,y) \\\n if (d[y] < d[x]) std::swap(d[x], d[y]);\n"
            "SWAP(0, 2); SWAP(1, 3); /* SWAP(0, 3); */\nswap(d[0], d[1]); SWAP(d, 2, 3);\nSWAP(1, 2);\n}");
        add("JSON", QChar(0xFEFF) + QString(R"({"N": 4, "L": 9, "nw": [[0,2],[1,3],[0,1],[2,3],[1,2]], "D": 3})"));
    }

    void readsEveryNotation() {
        QFETCH(QString, text);
        QCOMPARE(parseNetwork(text.toStdString()), builtInNetworks()[0]);
    }

    void readsWiresNumberedFromOne() {
        QCOMPARE(parseNetwork("1:3,2:4,1:2,3:4,2:3", {.oneBased = true}), builtInNetworks()[0]);
        QVERIFY_THROWS_EXCEPTION(InputError, parseNetwork("0:1", {.oneBased = true}));
    }

    void orderOfIndependentComparatorsDoesNotMatter() {
        const Network network = parseNetwork("2:5,0:1,4:5,0:3");
        QCOMPARE(network.depth(), 2U);
        QCOMPARE(parseNetwork("2:5,4:5,0:1,0:3"), network);
    }

    void refusesWithThePlace_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* text, const char* message) { QTest::newRow(text) << text << message; };
        add("0:1,\n2:x", "line 2, column 1: \"2:x\"");
        add("0:1,2", "column 5: \"2\"");
        add("0:1,-2:3", "\"-2:3\"");
        add("0:1.5", "\"0:1.5\"");
        add("0:1:2", "\"0:1:2\"");
        add("[(0,1,2)]", "\"(0,1,2)\"");
        add("[(0,1),(2,3)", "never closed");
        add("0:1,3:3", "wire 3 to itself");
        add("0:64", "no wire 64");
        add("0:99999999999999999999", "no wire 9999");
        add("SWAP(0,1); SWAP(i,2);", "\"SWAP(i,2)\"");
        add("SWAP(0,1); SWPA(1,2);", "\"SWPA(1,2)\"");
        add(R"({"N": 2, "nw": [[0,2]]})", "this network has 2 wires");
        add(R"({"N": 2, "nw": [[0,1])", "no complete \"nw\"");
        add(R"({"N": 65, "nw": [[0,1]]})", "1 to 64 wires");
        add(" ", "no comparator");
    }

    void refusesWithThePlace() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        try {
            parseNetwork(text.toStdString());
            QFAIL("it was accepted");
        } catch (const InputError& error) {
            QVERIFY2(QString(error.what()).contains(message), error.what());
        }
    }

    void everyFormatReadsBack() {
        std::vector<Network> networks = {parseNetwork("2:0,1:2", {.wires = 6}), Network{3, {}}};
        networks.insert(networks.end(), builtInNetworks().begin(), builtInNetworks().end());
        for (const Network& network : networks) {
            for (const NetworkFormatInfo& info : networkFormats()) {
                QCOMPARE(parseNetwork(writeNetwork(network, info.format)), network);
                if (info.format != NetworkFormat::Function)
                    QCOMPARE(parseNetwork(writeNetwork(network, info.format, true), {.oneBased = true}), network);
            }
        }
    }

    void damagedTextIsReadOrRefused() {
        std::mt19937 random(7);
        int refused = 0;
        for (int round = 0; round < 2000; ++round) {
            std::string text = writeNetwork(builtInNetworks()[1], networkFormats()[round % 6].format);
            for (int edits = 0; edits < 3; ++edits)
                text[random() % text.size()] = static_cast<char>(random());
            try {
                const Network network = parseNetwork(text);
                QCOMPARE(scheduleNetwork(network.wires, network.comparators()), network);
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 1000);
    }
};

SORTSCOPE_TEST(NetworkTextTest)

} // namespace sortscope

#include "network_text_test.moc"
