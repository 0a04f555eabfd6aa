#include "core/keys/generate.h"
#include "core/model/run.h"
#include "core/sorts/engine/built_in_run.h"
#include "core/sorts/plan/allocation.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QTest>

#include <thread>

using namespace sortscope;

/// A card that has other work, or other users.
class SharedCardTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> gpu_ = test::requireGpu();

    static RunSpec specOf(const char* algorithm, u32 n) {
        return {std::make_shared<Dataset>(generate("random", n)), algorithm};
    }

private slots:
    /// The other thread's launches take a hundred times longer than ours, so one that got in would stand out.
    void anotherThreadsLaunchesAreNotTimed() {
        const RunSpec slow = specOf("quick", 1 << 16);
        BuiltInRun alone(slow, gpu_, 0);
        const double foreignMs = alone.metrics()[1].kernelMs.value_or(0);
        const std::jthread other([&](const std::stop_token& stop) {
            BuiltInRun run(slow, test::requireGpu(), 0);
            while (!stop.stop_requested())
                for (const u32 pass : {0, 1})
                    run.row(pass, {{0, 1}});
        });
        u32 disturbed = 0;
        for (int repeat = 0; repeat < 40; ++repeat) {
            BuiltInRun run(specOf("bitonic", 64), gpu_, 0);
            run.measure();
            for (const PassMetrics& pass : run.metrics())
                disturbed += std::max(pass.kernelMs, pass.copyMs) > foreignMs / 2;
        }
        // The system may hold a thread up now and then.
        QVERIFY2(disturbed < 4, qPrintable(QString("%1 times are over %2 ms").arg(disturbed).arg(foreignMs / 2)));
    }

    void autoGoesToTheCpuWhenTheCardIsFull() {
        const Allocation others(*gpu_, gpu_->freeBytes() - (u64{1} << 30));
        const QStringList sort = {"sort", "-a", "radix", "--generate", "reversed", "-n", "2^26", "--type", "uint8"};
        const auto automatic = test::runSortscope(sort);
        QVERIFY2(automatic.status == 0 && automatic.err.contains("running on the CPU: not enough memory"),
                 automatic.err);
        QCOMPARE(automatic.out.count('\n'), 1 << 26);
        QCOMPARE(test::runSortscope(sort + QStringList{"--backend", "cuda"}).status, 3);
    }
};

SORTSCOPE_TEST(SharedCardTest)

#include "shared_card_test.moc"
