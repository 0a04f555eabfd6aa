#include "tests/support/harness.h"
#include "tests/support/programs.h"

#include <QTest>
#include <fmt/format.h>

#include <random>
#include <set>

namespace sortscope::test {

/// Seeded kernels of loads, stores and barriers, against a search of all pairs of their accesses.
class RandomRacesTest : public QObject {
    Q_OBJECT

    static constexpr u32 threads = 40;
    static constexpr u32 blocks = 2;

    struct Statement {
        enum Kind : u8 { Load, Store, SyncWarp, SyncBlock } kind = Load;
        /// Thread t of the grid uses cell t ^ flip, if t % every is 0.
        u32 flip = 0;
        u32 every = 1;
    };

    static std::set<FindingKind> racesOf(const std::vector<Statement>& kernel) {
        std::set<FindingKind> found;
        for (std::size_t first = 0; first < kernel.size(); ++first) {
            bool syncsWarp = false;
            bool syncsBlock = false;
            for (std::size_t second = first; second < kernel.size(); ++second) {
                const Statement a = kernel[first];
                const Statement b = kernel[second];
                syncsWarp |= b.kind == Statement::SyncWarp;
                syncsBlock |= b.kind == Statement::SyncBlock;
                if (std::max(a.kind, b.kind) != Statement::Store)
                    continue;
                for (u32 t = 0; t < blocks * threads; t += a.every) {
                    const u32 u = t ^ a.flip ^ b.flip;
                    if (u == t || u >= blocks * threads || u % b.every != 0)
                        continue;
                    if (t / threads != u / threads)
                        found.insert(FindingKind::RaceAcrossBlocks);
                    else if (!syncsBlock && !(syncsWarp && t % threads / 32 == u % threads / 32))
                        found.insert(FindingKind::RaceInBlock);
                }
            }
        }
        return found;
    }

private slots:
    void findsARaceJustWhereThereIsOne_data() {
        QTest::addColumn<int>("order");
        for (int order = 0; order <= static_cast<int>(Interleaving::ByBlock); ++order)
            QTest::addRow("order %d", order) << order;
    }

    void findsARaceJustWhereThereIsOne() {
        QFETCH(int, order);
        std::mt19937 random(2027 + order);
        std::vector<std::vector<Statement>> kernels(120);
        std::string source;
        std::string launches;
        for (std::size_t number = 0; number < kernels.size(); ++number) {
            // One line to a kernel, so that a finding's line names it.
            source += fmt::format(
                "__global__ void k{}(int* a) {{ int t = blockIdx.x * blockDim.x + threadIdx.x, own = 0;", number);
            for (u32 step = 0; step < 5; ++step) {
                const Statement statement{static_cast<Statement::Kind>(random() % 4),
                                          std::array{0U, 0U, 0U, 1U, 2U, 5U, 8U, 32U}[random() % 8],
                                          1 + static_cast<u32>(random() % 3)};
                kernels[number].push_back(statement);
                const std::string cell = fmt::format("a[t ^ {}]", statement.flip);
                source += statement.kind == Statement::SyncWarp    ? "__syncwarp();"
                          : statement.kind == Statement::SyncBlock ? "__syncthreads();"
                          : statement.kind == Statement::Load
                              ? fmt::format("if (t % {} == 0) own += {};", statement.every, cell)
                              : fmt::format("if (t % {} == 0) {} = 1 + 8 * t + {};", statement.every, cell, step);
            }
            source += "}\n";
            launches += fmt::format("cudaMemset(a, 0, 512); k{}<<<{}, {}>>>(a);", number, blocks, threads);
        }
        const ProgramReport report = runSource(source + "int main() { int* a; cudaMalloc(&a, 512);" + launches + "}",
                                               {.order = static_cast<Interleaving>(order)})
                                         ->report;
        std::vector<std::set<FindingKind>> found(kernels.size());
        for (const Finding& finding : report.findings)
            found.at(finding.witness.line.number - 1).insert(finding.kind);
        int clean = 0;
        for (std::size_t number = 0; number < kernels.size(); ++number) {
            const std::set<FindingKind> races = racesOf(kernels[number]);
            clean += races.empty();
            // A cell remembers only its latest accesses, so one race may hide another.
            QVERIFY2(found[number].empty() == races.empty() && std::ranges::includes(races, found[number]),
                     qPrintable(QString::fromStdString(source).section('\n', number, number)));
        }
        QVERIFY(clean > 20 && clean < 100);
    }
};

SORTSCOPE_TEST(RandomRacesTest)

} // namespace sortscope::test

#include "random_races_test.moc"
