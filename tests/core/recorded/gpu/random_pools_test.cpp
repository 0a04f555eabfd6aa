#include "core/keys/bytes.h"
#include "core/recorded/gpu/recording_of.h"
#include "tests/support/harness.h"

#include <QTest>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

using namespace sortscope;

/// Sorts that no recorder saw: at random places in a pool of stale bytes, between launches that are no sort.
class RandomPoolsTest : public QObject {
    Q_OBJECT

    /// Writes the log that the recorder would for one allocation.
    class PoolLog {
    public:
        static constexpr u64 address = u64{1} << 44;

        explicit PoolLog(std::string stale) : pool(std::move(stale)), log(sizeof(watched::Header), '\0') {
            add(watched::RecordKind::Allocation, watched::AllocationRecord{0, address, pool.size()});
            survey();
        }

        void launch(const std::string& kernel, const std::vector<u64>& parameters, const std::function<void()>& work) {
            std::string rest = kernel;
            for (const u64 parameter : parameters)
                rest += bytesOf(u32{8}) + bytesOf(parameter);
            add(watched::RecordKind::Launch,
                watched::LaunchRecord{
                    ++launches_, {1, 1, 1}, {32, 1, 1}, 0, 0, kernel.starts_with("sort"), kernel.size()},
                rest);
            work();
            survey();
            add(watched::RecordKind::LaunchEnd, watched::LaunchEndRecord{1000});
            log.replace(0, sizeof(watched::Header), bytesOf(watched::Header{.launches = launches_}));
        }

        std::string pool;
        std::string log;

    private:
        template <class Value>
        static std::string bytesOf(const Value& value) {
            return {reinterpret_cast<const char*>(&value), sizeof value};
        }

        template <class Record>
        void add(watched::RecordKind kind, const Record& record, const std::string& rest = {}) {
            log += bytesOf(watched::RecordHeader{kind, static_cast<u32>(sizeof record + rest.size())}) +
                   bytesOf(record) + rest;
        }

        void survey() {
            known_.resize(pool.size());
            for (u64 begin = 0; begin < pool.size(); begin += watched::pageBytes)
                if (const std::string page = pool.substr(begin, watched::pageBytes);
                    page != known_.substr(begin, page.size()))
                    add(watched::RecordKind::Pages, watched::PagesRecord{0, begin / watched::pageBytes}, page);
            known_ = pool;
        }

        std::string known_;
        u64 launches_ = 0;
    };

    /// A bottom-up merge sort with indices, in place or between two buffers.
    template <class Key>
    static void checkOne(std::mt19937_64& dice, KeyType type) {
        const u32 n = 24 + dice() % 700;
        const bool isInPlace = dice() % 2 == 0;
        const bool descends = dice() % 3 == 0;
        const std::string kernel = dice() % 2 == 0 ? "sortStep" : "step";
        std::vector<std::pair<Key, u32>> pairs;
        for (u32 origin = 0; origin < n; ++origin)
            pairs.emplace_back(std::is_floating_point_v<Key> ? static_cast<Key>(dice() % 2001) / 4 - 250
                                                             : static_cast<Key>(dice()),
                               origin);
        std::string stale(8 * 8192, '\0');
        if (dice() % 2 == 0)
            std::ranges::generate(stale, [&] { return static_cast<char>(dice()); });
        PoolLog gpu(stale);
        std::array<u64, 8> places{};
        std::iota(places.begin(), places.end(), 0);
        std::ranges::shuffle(places, dice);
        for (u64& slot : places)
            slot = slot * 8192 + dice() % 4 * 512;
        const auto at = [&](u32 slot) { return PoolLog::address + places[slot]; };
        std::vector<std::string> rows;
        const auto store = [&](u32 side) {
            for (u32 index = 0; index < n; ++index) {
                std::memcpy(&gpu.pool[places[side] + index * sizeof(Key)], &pairs[index].first, sizeof(Key));
                std::memcpy(&gpu.pool[places[2 + side] + index * 4], &pairs[index].second, 4);
            }
            rows.push_back(gpu.pool.substr(places[side], n * sizeof(Key)));
        };
        const auto scribble = [&](u32 slot) {
            std::generate_n(gpu.pool.begin() + places[slot], 2000, [&] { return static_cast<char>(dice()); });
        };
        gpu.launch("other", {at(5), 500}, [&] { scribble(5); });
        gpu.launch("fill", {at(0), at(2), n}, [&] { store(0); });
        u32 side = 0;
        for (u32 width = 4; width < 4 * n; width *= 4) {
            const u32 next = isInPlace ? 0 : 1 - side;
            gpu.launch(kernel, {at(2 + side), at(side), at(2 + next), at(next), n, width}, [&] {
                for (u32 begin = 0; begin < n; begin += width)
                    std::stable_sort(
                        pairs.begin() + begin, pairs.begin() + lesser(begin + width, n),
                        [&](const auto& a, const auto& b) { return descends ? b.first < a.first : a.first < b.first; });
                store(side = next);
            });
        }
        gpu.launch("other", {at(6), 500}, [&] { scribble(6); });
        gpu.launch("other", {at(1 - side), 500}, [&] { scribble(1 - side); });

        const auto recording = recordingOf(std::array<std::string_view, 1>{gpu.log}, {"sort", 0});
        QCOMPARE(recording->sorts.size(), 1U);
        const auto run = programRun(recording).open(nullptr, 0, {});
        QCOMPARE(keyTypeName(run->outline()->data().type()), keyTypeName(type));
        QCOMPARE(run->outline()->spec.descending, descends);
        QCOMPARE(run->outline()->lastPass() + 1, rows.size());
        for (u32 pass = 0; pass < rows.size(); ++pass)
            QVERIFY(bytesOf(gatherKeys(run->outline()->data(), run->row(pass).values).keys) == rows[pass]);
        QVERIFY(std::ranges::count(recording->report.arrayNames, "d_values") == 1);
    }

private slots:
    void findsJustTheSort_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 60; ++seed)
            QTest::newRow(QByteArray::number(seed).constData()) << seed;
    }

    void findsJustTheSort() {
        QFETCH(int, seed);
        std::mt19937_64 dice(seed);
        const KeyType type = keyTypes()[seed % keyTypes().size()];
        std::visit([&]<class Key>(const std::vector<Key>& /*keys*/) { checkOne<Key>(dice, type); }, emptyKeys(type));
    }
};

SORTSCOPE_TEST(RandomPoolsTest)
#include "random_pools_test.moc"
