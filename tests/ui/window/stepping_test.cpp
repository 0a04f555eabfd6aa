#include "tests/ui/window/driver.h"
#include "ui/panels/fact_table.h"
#include "ui/panels/pass_list.h"
#include "ui/panels/scrubber.h"

#include <QWheelEvent>

namespace sortscope::test {

class SteppingTest : public QObject {
    Q_OBJECT

    /// Every position of a run at one grain, from the engine alone.
    static std::vector<Cursor> positionsOf(const RunSpec& spec, Grain grain) {
        BuiltInRun run(spec, openCpuBackend());
        std::vector<Cursor> positions;
        for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
            const Frame frame = run.frame(pass, {});
            for (u32 step = 0; step < frame.steps.size(); ++step) {
                const u32 events = grain == Grain::Event ? frame.steps[step].events.size() : 0;
                const std::vector<u32> ticks = grain == Grain::Tick ? frame.steps[step].ticks : std::vector<u32>();
                for (const u32 tick : ticks)
                    positions.push_back({pass, step, std::nullopt, tick});
                if (events == 0 && ticks.empty())
                    positions.push_back({pass, step});
                for (u32 event = 0; event < events; ++event)
                    positions.push_back({pass, step, event});
            }
        }
        return positions;
    }

private slots:
    void opensOnAnExampleReadyToPlay() {
        Driver user;
        QCOMPARE(user.session.outline()->n, findAlgorithm("bitonic").exampleN);
        QCOMPARE(user.session.outline()->backend->kind, describe(*backendUnderTest()).kind);
        QVERIFY(user.canvas().hasFocus());
        user.perform("Space");
        QCOMPARE(user.shown(), Cursor{10});
        QVERIFY(!user.player.isPlaying());
    }

    void arrowsAndClickerKeysStep() {
        Driver user(startOn(specOf({8, 7, 6, 5, 4, 3, 2, 1}, "merge")));
        user.perform("Right");
        QCOMPARE(user.keys(), "7 8 5 6 3 4 1 2");
        user.perform("PgDown");
        QCOMPARE(user.keys(), "5 6 7 8 1 2 3 4");
        user.perform("PgUp");
        QCOMPARE(user.keys(), "7 8 5 6 3 4 1 2");
        user.perform("End Right");
        QCOMPARE(user.keys(), "1 2 3 4 5 6 7 8");
        user.perform("Home Left");
        QCOMPARE(user.keys(), "8 7 6 5 4 3 2 1");
    }

    void aPassPlaysForwardsAndThenInReverse() {
        Driver user;
        user.player.setSpeed(4);
        std::vector<double> phases;
        connect(&user.player, &Player::ticked, this, [&] {
            if (user.shown().pass == 1)
                phases.push_back(user.canvas().state().phase);
        });
        user.perform("Right");
        QVERIFY(std::ranges::is_sorted(phases) && phases.front() == 0 && phases.back() == 1);
        phases.clear();
        user.perform("Left");
        QVERIFY(std::ranges::is_sorted(phases, std::greater()) && phases.front() == 1 && phases.back() == 0);
        QCOMPARE(user.shown(), Cursor{0});
    }

    void spaceFreezesAPassAndRightFinishesIt() {
        Driver user;
        user.player.setSpeed(0.25);
        user.press("Right");
        QTRY_VERIFY(user.canvas().state().cursor.pass == 1 && user.canvas().state().phase > 0);
        user.perform("Space");
        QVERIFY(user.player.isHeld());
        user.player.setSpeed(64);
        user.perform("Right");
        QCOMPARE(user.player.playhead(), (Playhead{{1}, 1}));
    }

    void forwardFiveBackTwoIsASeekToThree() {
        Driver user;
        const auto counts = [&] { return user.find<FactTable>("counters").rows().first(6); };
        user.perform("Right Right Right Right Right Left Left");
        const QImage stepped = user.canvas().grab().toImage();
        const auto steppedCounts = counts();
        user.perform("End");
        QVERIFY(counts() != steppedCounts);
        auto& list = user.find<PassList>("passList");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.indexOf(3)).center());
        user.settle();
        QCOMPARE(user.shown(), Cursor{3});
        QCOMPARE(user.canvas().grab().toImage(), stepped);
        QCOMPARE(counts(), steppedCounts);
        QCOMPARE(counts()[1], (QStringList{"Comparisons", "8", "24"}));
    }

    void theTimelineAndTheStackedPassesSeek() {
        Driver user;
        auto& timeline = user.find<Scrubber>("timeline");
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, QPoint(qRound(timeline.xOf(6.5)), 10));
        user.settle();
        QCOMPARE(user.shown(), Cursor{7});
        auto& second = user.find<Canvas>("second");
        QTest::mouseClick(&second, Qt::LeftButton, {}, Driver::pointOf(second, [](auto hit) { return hit.pass == 6; }));
        user.settle();
        QCOMPARE(user.shown(), Cursor{6});
        QCOMPARE(timeline.value(), 6);
    }

    void theSpeedStays() {
        Driver user;
        user.perform("[ End");
        user.paste("3 1 2");
        QCOMPARE(user.session.outline()->n, 3U);
        QCOMPARE(user.player.speed(), 32.0);
    }

    void wheelDragAndKeysZoomAndPan() {
        Driver user(startOn(generatedSpec(4096)));
        Canvas& canvas = user.canvas();
        const QRectF plot = canvas.scene()->plotRect();
        const QPointF point(plot.left() + plot.width() / 4, plot.center().y());
        QWheelEvent wheel(point, canvas.mapToGlobal(point), {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&canvas, &wheel);
        user.settle();
        const Range near = canvas.scene()->axis.range;
        QVERIFY(near.size() < 1024);
        QVERIFY(std::abs(canvas.scene()->indexAt(point) - 1024) < 16);

        QTest::mousePress(&canvas, Qt::LeftButton, {}, plot.center().toPoint());
        QTest::mouseMove(&canvas, point.toPoint());
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, point.toPoint());
        user.settle();
        QCOMPARE(user.session.range().size(), near.size());
        QVERIFY(std::abs(user.session.range().begin - (near.begin + near.size() / 4.0)) < 16);

        user.perform("0 = = Shift+Right");
        QCOMPARE(canvas.scene()->axis.range, (Range{1792, 2816}));
        user.perform("- - -");
        QCOMPARE(canvas.scene()->axis.range, (Range{0, 4096}));
    }

    void everyStepTickAndEventIsVisitedBothWays_data() {
        QTest::addColumn<QString>("algorithm");
        QTest::addColumn<int>("depth");
        QTest::newRow("tiles") << "bitonic-tiled" << 1;
        QTest::newRow("merge path") << "merge-path" << 1;
        QTest::newRow("Hoare") << "quick" << 3;
        QTest::newRow("all threads at once") << "merge" << 2;
    }

    void everyStepTickAndEventIsVisitedBothWays() {
        QFETCH(QString, algorithm);
        QFETCH(int, depth);
        const RunSpec spec = generatedSpec(depth > 1 ? 7 : 16, algorithm.toStdString());
        const std::vector<Cursor> positions = positionsOf(spec, static_cast<Grain>(depth));
        Driver user(startOn(spec));
        user.perform(QString("Down ").repeated(depth).trimmed());
        for (const Cursor& position : positions) {
            QCOMPARE(user.shown(), position);
            user.perform("Right");
        }
        // Pressed faster than the frames arrive.
        for (std::size_t left = positions.size(); left > 2; --left)
            user.press("Left");
        user.settle();
        QCOMPARE(user.shown(), positions[1]);
        user.perform("Up Up Up");
        QCOMPARE(user.shown(), Cursor{positions[1].pass});
    }

    void oneThreadIsOneKeyAwayFromAllOfThem() {
        Driver user(startOn(generatedSpec(8)));
        user.perform("Down Down Right");
        QCOMPARE(user.shown(), (Cursor{1, 0, std::nullopt, 1}));
        QVERIFY(user.canvas().accessibleName().contains("At once, 4 threads load from"));
        // Thread 2 loads the key at index 5 in this tick.
        user.session.select(5);
        user.perform("Down");
        const Frame& frame = *user.session.frameOf(1);
        QCOMPARE(frame.events[user.shown().event.value()].thread, 2);
        user.perform("Up");
        QCOMPARE(user.shown(), (Cursor{1, 0, std::nullopt, 1}));
    }

    void downOnASummaryZoomsInFirst() {
        Driver user(startOn(generatedSpec(1 << 17, "bitonic-tiled")));
        user.perform("Right Right");
        QVERIFY(user.session.data(Pane::Main)->frame->after().summary);
        user.perform("Down");
        QCOMPARE(user.shown(), (Cursor{2, 0}));
        const Frame& frame = *user.session.data(Pane::Main)->frame;
        QVERIFY(!frame.after().summary && frame.blocks.size() < frame.info().launch.blocks);
        user.perform("0");
        QCOMPARE(user.shown(), Cursor{2});
    }

    void answersInputDuringALongSeek() {
        Driver user(startOn(generatedSpec(1 << 20)));
        Gate gate;
        user.holdWorker(gate);
        user.press("End");
        QTRY_VERIFY(user.find("work").isVisible());
        user.press("Left L");
        QCOMPARE(user.find<Scrubber>("timeline").value(), 209);
        QVERIFY(!user.workspace.look->showLegend);
        QCOMPARE(user.shown(), Cursor{0});

        user.press("Esc");
        QCOMPARE(user.player.cursor(), Cursor{0});
        user.press("End Home Right Right");
        std::vector<u32> passesShown;
        connect(&user.session, &Session::dataChanged, this, [&] { passesShown.push_back(user.shown().pass); });
        gate.open();
        user.settle();
        QCOMPARE(user.shown(), Cursor{2});
        QVERIFY(std::ranges::max(passesShown) == 2);
    }

    void copesWithTheLongestRun() {
        Driver user(startOn(generatedSpec(1 << 16, "odd-even")));
        const auto& list = user.find<PassList>("passList");
        QVERIFY(list.indexOf(65536).isValid());
        user.press("End");
        QCOMPARE(list.currentIndex(), list.indexOf(65536));
        user.perform("Home Right");
        QCOMPARE(user.shown(), Cursor{1});
    }

    void aNewRunDuringAnAnimationIsNotMixedWithTheOld() {
        Driver user;
        user.player.setSpeed(0.25);
        user.press("Space");
        QTRY_COMPARE(user.shown().pass, 1U);
        bool mixed = false;
        connect(&user.session, &Session::dataChanged, this, [&] {
            for (const Pane pane : allPanes)
                mixed = mixed ||
                        (user.session.data(pane) && user.session.data(pane)->outline != user.session.outline(pane));
        });
        user.paste("9 4 7");
        QVERIFY(!mixed);
        QCOMPARE(user.keys(), "9 4 7");
        QCOMPARE(user.player.playhead(), Playhead{});
    }
};

SORTSCOPE_TEST(SteppingTest)

} // namespace sortscope::test

#include "stepping_test.moc"
