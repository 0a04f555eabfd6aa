#include "core/recorded/keys/history.h"
#include "tests/support/harness.h"

#include <QTest>

#include <deque>
#include <random>

namespace sortscope::test {

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatWritingInOrderLeaves() {
        constexpr u32 size = 60;
        std::mt19937 random(12);
        const auto anyRange = [&] {
            const u32 begin = random() % size;
            return Range{begin, begin + static_cast<u32>(1 + random() % lesser(size - begin, 25))};
        };
        for (int round = 0; round < 200; ++round) {
            ArrayHistory history;
            std::deque<std::string> written;
            std::vector<std::string> states = {std::string(size, '\0')};
            for (u32 time = 1; time <= 12; ++time) {
                const Range range = anyRange();
                history.add(0, {time, range.begin, written.emplace_back(range.size(), static_cast<char>('a' + time))});
                states.push_back(std::string(states.back()).replace(range.begin, range.size(), written.back()));
            }
            for (u32 time = 0; time < states.size(); ++time) {
                const Range range = anyRange();
                ArrayHistory::Content content = history.read(0, range, time);
                QCOMPARE(content.bytes, states[time].substr(range.begin, range.size()));
                u32 unwritten = 0;
                for (const Range gap : content.unwritten) {
                    QCOMPARE(content.bytes.substr(gap.begin, gap.size()), std::string(gap.size(), '\0'));
                    unwritten += gap.size();
                }
                QCOMPARE(unwritten, std::ranges::count(content.bytes, '\0'));
            }
        }
    }
};

SORTSCOPE_TEST(HistoryTest)

} // namespace sortscope::test

#include "history_test.moc"
