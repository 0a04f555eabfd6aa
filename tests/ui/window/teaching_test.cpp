#include "tests/ui/views/scenes.h"
#include "tests/ui/window/driver.h"
#include "ui/panels/fact_table.h"
#include "ui/panels/pass_list.h"
#include "ui/sound/tones.h"

#include <QAction>
#include <QApplication>
#include <QChartView>
#include <QComboBox>
#include <QGraphicsView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTemporaryDir>
#include <QToolButton>

#include <set>

namespace sortscope::test {

class TeachingTest : public QObject {
    Q_OBJECT

    static QStringList factRow(const FactTable& table, const QString& name) {
        for (const QStringList& cells : table.rows()) {
            if (cells.front().startsWith(name))
                return cells.sliced(1);
        }
        return {};
    }

private slots:
    void theExampleSuitsEachAlgorithmUntilTheUserBringsKeys() {
        Driver user;
        for (const AlgorithmInfo& algorithm : algorithms()) {
            user.chooseAlgorithm(QString::fromStdString(algorithm.name));
            QCOMPARE(user.session.outline()->title, algorithm.title);
            QCOMPARE(user.session.outline()->n, algorithm.exampleN);
            QCOMPARE(user.find<QLabel>("summary").text().toStdString(), algorithm.summary);
        }
        user.paste("5 3 8");
        user.chooseAlgorithm("quick3");
        QCOMPARE(user.keys(), "5 3 8");
    }

    void anAlgorithmThatCannotTakeTheKeysIsRefused() {
        Driver user(startOn(generatedSpec(100)));
        user.perform("Right");
        user.chooseAlgorithm("network");
        QVERIFY(user.message().contains("32"));
        QCOMPARE(user.session.outline()->spec.algorithm, "bitonic");
        QCOMPARE(user.shown(), Cursor{1});
    }

    void theLaunchAndTheBlocksFollowTheTileSize() {
        Driver user(startOn(generatedSpec(64, "bitonic-tiled")));
        auto& tile = user.find<QComboBox>("tile");
        QCOMPARE(tile.currentText(), QString("auto (%1)").arg(user.session.outline()->settings.at("tile")));
        QCOMPARE(user.find<QComboBox>("segment").currentText(), "auto (all)");
        user.perform("Right");
        tile.setFocus();
        while (tile.currentText() != "32" && tile.currentIndex() + 2 < tile.count())
            user.perform("Down");
        const Frame& frame = *user.session.data(Pane::Main)->frame;
        QCOMPARE(frame.pass, 1U);
        QCOMPARE(frame.blocks.size(), 2U);
        QVERIFY(QString::fromStdString(user.session.data(Pane::Listing)->outline->passes[1].launchLine())
                    .contains("<<<2,"));
    }

    void theTunedKernelIsOneClickOrKeyAway() {
        Driver user(startOn(generatedSpec(16)));
        user.perform("Right");
        const auto shows = [&](const char* code) {
            return !textsOf(*user.find<Canvas>("listing").scene()).filter(code).empty();
        };
        QVERIFY(shows("__global__") && !shows("block.step"));
        user.perform("K");
        QVERIFY(!shows("__global__") && shows("block.step"));
        for (QToolButton* button : user.window.findChildren<QToolButton*>())
            if (button->isVisible() && button->text() == "Show the tuned kernel")
                QTest::mouseClick(button, Qt::LeftButton);
        QVERIFY(shows("__global__"));
    }

    void theButtonsUnderTheSourceAreNeverCutOff() {
        Driver user(startOn(generatedSpec(16, "bitonic")));
        user.perform("Right");
        QWidget& page = *user.find<Canvas>("listing").parentWidget();
        for (const int width : {270, 300, 330, 400}) {
            page.setFixedWidth(width);
            QCoreApplication::processEvents();
            for (const QToolButton* button : page.findChildren<QToolButton*>())
                QTRY_VERIFY(button->isVisible() && button->width() >= button->sizeHint().width());
        }
    }

    void aPassNameTakesTheLinesThatItNeeds() {
        const Driver user(startOn(generatedSpec(16, "bitonic-tiled")));
        auto& list = user.find<PassList>("passList");
        const auto heightOf = [&](u32 pass) { return list.visualRect(list.indexOf(pass)).height(); };
        QVERIFY(list.indexOf(3).data().toString().size() > 2 * list.indexOf(2).data().toString().size());
        QCOMPARE(heightOf(3), heightOf(2));
        list.setFixedWidth(150);
        QTRY_VERIFY(heightOf(3) > heightOf(2));
    }

    void aClickedKeyIsFollowedAndEdited() {
        Driver user(startOn(specOf({40, 30, 20, 10})));
        QTest::mouseClick(&user.canvas(), Qt::LeftButton, {},
                          Driver::pointOf(user.canvas(), [](auto hit) { return hit.origin == 0; }));
        user.perform("Right");
        const auto& facts = user.find<FactTable>("element");
        QCOMPARE(factRow(facts, "Key"), QStringList{"40"});
        QCOMPARE(factRow(facts, "Partner"), QStringList{"30, swapped"});
        QCOMPARE(factRow(facts, "Thread"), QStringList{"0 of block 0"});
        user.perform("End");
        QCOMPARE(user.find<QLabel>("path").text(), QString("Path: 0 → 1 → 3"));

        user.onDialog([&](QWidget& dialog) {
            auto& field = child<QLineEdit>(dialog, "value");
            QTest::keyClicks(&field, "1x");
            QVERIFY(!child<QWidget>(dialog, "accept").isEnabled());
            user.press("Backspace 5 Return");
        });
        user.perform("E");
        QCOMPARE(user.keys(), "10 15 20 30");
        QCOMPARE(factRow(facts, "Key"), QStringList{"15"});
        user.perform(".");
        QCOMPARE(factRow(facts, "Key"), QStringList{"20"});
        user.perform("Alt+Left");
        QCOMPARE(user.keys(), "10 20 30 40");
    }

    void insideAPassOfALargeRunThePathEndsWithThePassBefore() {
        const RunSpec spec = generatedSpec(70'000, "merge");
        Driver user(startOn(spec));
        user.player.seek(12);
        user.session.setRange({0, 16});
        user.settle();
        user.session.select(5);
        user.perform("Down");
        QVERIFY(user.shown().step);

        const u32 pass = user.shown().pass;
        const auto& keys = std::get<std::vector<std::int32_t>>(spec.data->keys);
        const auto rank =
            std::count_if(keys.begin(), keys.begin() + 5, [&](auto key) { return key <= keys[5]; }) +
            std::count_if(keys.begin() + 5, keys.begin() + (1 << (pass - 1)), [&](auto key) { return key < keys[5]; });
        QCOMPARE(user.find<QLabel>("path").text(), QString("Path: 5 → … → %1").arg(rank));
    }

    void aLecturesChartShowsBothRunsWithoutIdleTime() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("lecture.sortscope");
        QVERIFY(QFile::copy(":/resources/lessons/14-leading-digits.sortscope", path));
        Driver user;
        user.drop({path});
        user.settle();
        user.session.holdMeasuring(true);
        for (int scene = 1; scene < 6; ++scene)
            user.perform("PgDown");
        QCOMPARE(user.find<QChartView>("passChart").chart()->series().size(), 2);
    }

    void twoRunsAreShownAtEqualProgress() {
        Driver user(startOn(generatedSpec(16, "merge")));
        user.perform("C");
        QCOMPARE(user.session.rival()->algorithm, "merge-path");
        user.find<QWidget>("rivalMenu").findChild<QAction*>("bitonic")->trigger();
        user.perform("End Left");
        // Both have runs of 8.
        QCOMPARE(user.shown(), Cursor{3});
        QCOMPARE(user.find<Canvas>("rival").state().cursor, Cursor{6});
        const auto& totals = user.find<FactTable>("totals");
        QVERIFY(totals.isVisible());
        QCOMPARE(factRow(totals, "Launches"), (QStringList{"4", "10", "2.50×"}));
        QCOMPARE(factRow(totals, "Comparisons").value(1), "80");
        QCOMPARE(factRow(totals, "Span"), (QStringList{"60", "40", "0.67×"}));
        user.perform("7");
        const auto& other = user.session.data(Pane::Second)->other;
        QVERIFY(other && other->isDrawn && other->passes == (Range{4, 7}));
        user.perform("C");
        QVERIFY(!user.find("rival").isVisible());
        QCOMPARE(user.player.cursor(), Cursor{3});
    }

    void presentingClearsTheStageAndPredictingWaits() {
        Driver user;
        user.perform("F5 P PgDown");
        QVERIFY(user.window.isFullScreen());
        QVERIFY(!user.window.menuBar()->isVisible() && !user.find("passList").isVisible());
        QVERIFY(user.session.data(Pane::Main)->request.textScale > 1);
        QCOMPARE(user.player.playhead(), (Playhead{{1}, pairsShownPhase}));
        QVERIFY(!user.canvas().accessibleName().contains("swapped"));
        QCOMPARE(factRow(user.find<FactTable>("counters"), "Swaps").front(), "?");
        user.perform("PgDown");
        QCOMPARE(user.player.playhead(), (Playhead{{1}, 1}));
        QVERIFY(user.canvas().accessibleName().contains("swapped"));
        user.perform("Esc");
        QVERIFY(!user.window.isFullScreen() && user.find("passList").isVisible());
    }

    void reducedMotionShowsOnlyTheThreeBeats() {
        Driver user;
        user.find<QAction>("reducedMotion").trigger();
        user.player.setSpeed(4);
        std::set<double> phases;
        connect(&user.player, &Player::ticked, this, [&] { phases.insert(user.canvas().state().phase); });
        user.perform("Right");
        QVERIFY(std::ranges::includes(std::set{pairsShownPhase, verdictsShownPhase, 1.0}, phases));
    }

    void aClickOnTheChartSeeks() {
        Driver user;
        user.perform("5");
        QWidget* chart = user.find<QGraphicsView>("passChart").viewport();
        QTest::mouseClick(chart, Qt::LeftButton, {}, {chart->width() - 30, chart->height() / 2});
        user.settle();
        QCOMPARE(user.shown(), Cursor{10});
    }

    void anIdleWindowSleeps() {
        class Listener : public QObject {
        public:
            int wakings = 0;

            bool eventFilter(QObject*, QEvent* event) override {
                const QEvent::Type type = event->type();
                wakings += type == QEvent::Timer || type == QEvent::Paint || type == QEvent::MetaCall;
                return false;
            }
        };
        Driver user(startOn(generatedSpec(1 << 13)));
        user.perform("Right Right Left");
        QTRY_VERIFY_WITH_TIMEOUT(user.session.isMeasured(), 60'000);
        QTest::qWait(200);
        Listener listener;
        qApp->installEventFilter(&listener);
        QTest::qWait(400);
        QCOMPARE(listener.wakings, 0);
        QVERIFY(user.canvas().accessibleName().contains(QRegularExpression("of 4,?096 swapped")));
    }

    void preferencesAreRemembered() {
        const QTemporaryDir folder;
        WindowStart start = startOn();
        start.settingsPath = folder.filePath("window.ini");
        {
            Driver user(start);
            user.perform("T V 2 L F9");
            QVERIFY(user.window.close());
        }
        const Driver user(start);
        QCOMPARE(user.canvas().state().theme, ThemeKind::Dark);
        QCOMPARE(QApplication::palette().base().color(), theme(ThemeKind::Dark).background);
        QCOMPARE(user.session.data(Pane::Main)->request.kind, ViewKind::Cells);
        QCOMPARE(user.session.data(Pane::Second)->request.kind, ViewKind::Network);
        QVERIFY(!user.canvas().state().showLegend && !user.find("passList").isVisible());
    }

    void everyKeyIsUniqueAndEveryControlHasAName() {
        const Driver user(startOn(generatedSpec(16, "bitonic-tiled")));
        std::set<QKeySequence> taken;
        for (const QAction* action : user.window.actions()) {
            for (const QKeySequence& key : action->shortcuts())
                QVERIFY2(!key.isEmpty() && taken.insert(key).second, qPrintable(action->text()));
        }
        for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
            if (widget->isVisible() && widget->focusPolicy() & Qt::TabFocus)
                QVERIFY2(!(widget->accessibleName() + widget->property("text").toString()).isEmpty(),
                         widget->metaObject()->className());
        }
    }

    void greaterKeysSoundHigher() {
        BuiltInRun run(specOf({30, 10, 20}, "merge"), openCpuBackend());
        const std::vector<float> melody = melodyAt(run.frame(2, {}), {2});
        QCOMPARE(melody, (std::vector<float>{0, 0.5, 1}));
        const QByteArray bytes = synthesise(melody, 0.3);
        const std::span samples(reinterpret_cast<const qint16*>(bytes.data()), bytes.size() / 2);
        const std::size_t length = samples.size() / 3;
        for (std::size_t note = 0; note < 3; ++note) {
            int rises = 0;
            for (std::size_t at = note * length + 1; at < (note + 1) * length; ++at)
                rises += samples[at - 1] < 0 && samples[at] >= 0;
            QVERIFY(std::abs(rises - (22 << note)) <= 1);
        }
    }
};

SORTSCOPE_TEST(TeachingTest)

} // namespace sortscope::test

#include "teaching_test.moc"
