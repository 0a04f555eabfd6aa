#include "tests/support/faulty_backend.h"
#include "tests/ui/window/driver.h"

#include <QAction>
#include <QComboBox>
#include <QGraphicsView>
#include <QScopeGuard>
#include <QToolButton>

namespace sortscope::test {

class BackendsTest : public QObject {
    Q_OBJECT

    static QString badge(const Driver& user) { return user.find<QToolButton>("badge").text(); }

    static WindowStart startOnFaulty(const std::shared_ptr<FaultyBackend>& faulty, RunSpec spec) {
        return {.spec = std::move(spec), .backends = {.first = [faulty] { return faulty; }}};
    }

private slots:
    void theGpuTakesOverAtTheSamePosition() {
        Gate gate;
        const auto slowGpu = [wait = gate.waiter()] {
            wait();
            return std::make_shared<FaultyBackend>(backendUnderTest());
        };
        Driver user({.spec = generatedSpec(16, "bitonic-tiled"), .backends = {.gpu = slowGpu, .handOver = true}});
        const auto opensFirst = qScopeGuard([&gate] { gate.open(); });
        user.perform("Right Down Right .");
        QCOMPARE(badge(user), "CPU, starting CUDA");
        const QImage onCpu = user.canvas().grab().toImage();

        gate.open();
        QTRY_COMPARE(badge(user), "CUDA: test double");
        user.settle();
        QCOMPARE(user.shown(), (Cursor{1, 1}));
        QCOMPARE(user.canvas().grab().toImage(), onCpu);

        user.trigger("useCpu");
        QVERIFY(badge(user).startsWith("CPU"));
        QCOMPARE(user.shown(), (Cursor{1, 1}));
    }

    void afterIdleTimeASeekLaunchesNothing() {
        const auto card = std::make_shared<FaultyBackend>(backendUnderTest());
        Driver user(startOnFaulty(card, generatedSpec(20000, "merge")));
        // The listing comes up with the first step.
        user.perform("Right");
        for (const Range zoom : {Range{0, none}, Range{2000, 9000}}) {
            user.session.setRange(zoom);
            user.settle();
            QTRY_VERIFY_WITH_TIMEOUT(user.session.isMeasured(), 60'000);
            const long before = card->launches();
            for (const char* key : {"End", "Left", "Left", "Home", "Right"}) {
                user.perform(key);
                QVERIFY2(card->launches() == before, key);
            }
            QCOMPARE(user.shown(), Cursor{1});
        }
    }

    void aMissingGpuIsExplained() {
        const auto noGpu = []() -> std::shared_ptr<Backend> { throw DeviceError("there is no driver"); };
        Driver user({.backends = {.gpu = noGpu, .handOver = true}});
        QTRY_COMPARE(badge(user), "CPU: no GPU");
        QVERIFY(user.find("badge").toolTip().contains("no driver"));
        QCOMPARE(user.message(), "");
    }

    void theCpuGoesOnWhereTheGpuFailed_data() {
        QTest::addColumn<int>("launches");
        for (const int launches : {0, 1, 3, 8})
            QTest::addRow("after %d launches", launches) << launches;
    }

    void theCpuGoesOnWhereTheGpuFailed() {
        QFETCH(int, launches);
        const RunSpec spec = generatedSpec(32);
        const auto faulty = std::make_shared<FaultyBackend>(backendUnderTest());
        Driver user(startOnFaulty(faulty, spec));
        user.perform("Right Right");
        faulty->failAfterLaunches(launches);
        for (int pass = 3; pass <= 12; ++pass)
            user.perform("Right");
        QCOMPARE(user.shown(), Cursor{12});
        QVERIFY(user.session.data(Pane::Main)->frame->after().values ==
                BuiltInRun(spec, openCpuBackend()).row(12).values);
        QCOMPARE(badge(user), "CPU: the GPU failed");
        QVERIFY(user.message().contains("injected fault"));
    }

    void aGpuThatFailsBeforeTheFirstPictureIsReplaced() {
        const auto faulty = std::make_shared<FaultyBackend>();
        faulty->failAfterLaunches(-1);
        const Driver user(startOnFaulty(faulty, specOf({2, 1})));
        QCOMPARE(user.keys(), "2 1");
        QCOMPARE(badge(user), "CPU: the GPU failed");
    }

    void aRunThatTheSystemRefusesLeavesTheOldOne() {
        int opened = 0;
        Driver user(startOn(specOf({2, 1})));
        user.session.changeBackend([&opened] {
            if (++opened == 1)
                throw SystemError("there is too little memory");
            return openCpuBackend();
        });
        QVERIFY(user.window.load(builtInRun(specOf({5, 4, 3}))));
        user.perform("Right");
        QVERIFY(user.message().contains("too little memory"));
        QCOMPARE(user.session.spec().data->size(), 2U);
        user.perform("End");
        QCOMPARE(user.keys(), "1 2");
    }

    void aJobIsDoneAgainOnTheCpu() {
        const auto faulty = std::make_shared<FaultyBackend>();
        Driver user(startOnFaulty(faulty, specOf({2, 1})));
        std::vector<u32> result;
        faulty->failAfterLaunches(0);
        user.workspace.jobs.run("Sorting", this, [&result](const auto& backend, const Progress&) {
            return [&result, origins = BuiltInRun(specOf({3, 1, 2}), backend).result()] { result = origins; };
        });
        user.settle();
        QCOMPARE(result, (std::vector<u32>{1, 2, 0}));
    }

    void aViewThatLagsBehindTheCursorIsVeiled() {
        Driver user;
        const auto picture = [&] { return user.find("second").grab().toImage(); };
        const QImage plain = picture();
        const Gate gate;
        user.holdWorker(gate);
        user.press("End");
        QTRY_VERIFY(picture() != plain);
        QCOMPARE(user.find<Canvas>("second").state().cursor, Cursor{0});
        user.press("Home");
        QCOMPARE(picture(), plain);
    }

    void theSweepNamesWhereEachSortRan() {
        Driver user;
        QString legend;
        user.onDialog([&](QWidget& dialog) {
            child<QComboBox>(dialog, "largest").setCurrentIndex(0);
            user.perform("Return");
            legend = dialog.findChild<QGraphicsView*>()->accessibleDescription();
            dialog.close();
        });
        user.find<QAction>("sweep").trigger();
        const bool onGpu = user.session.outline()->backend->kind == BackendKind::Cuda;
        QVERIFY2(legend.contains(onGpu ? "Bitonic (GPU)" : "Bitonic (CPU)"), qPrintable(legend));
        QVERIFY(legend.contains("std::sort (CPU)"));
        QCOMPARE(legend.contains("CUB"), onGpu);
    }
};

SORTSCOPE_TEST(BackendsTest)

} // namespace sortscope::test

#include "backends_test.moc"
