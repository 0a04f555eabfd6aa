#include "core/files/output/file.h"
#include "tests/support/program.h"
#include "tests/ui/window/driver.h"
#include "ui/course/network_lab.h"
#include "ui/course/quiz_panel.h"
#include "ui/dialogs/scene_preview.h"
#include "ui/session/quit.h"

#include <QAction>
#include <QClipboard>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSemaphore>
#include <QTemporaryDir>

namespace sortscope::test {

/// Work in the background: what it must not hold up, and what must outlast it.
class JobsTest : public QObject {
    Q_OBJECT

    static Worker::Reply endlessJob(const std::shared_ptr<Backend>&, const Progress& progress) {
        for (;; QTest::qSleep(1))
            progress.report(1, 2);
    }

private slots:
    void shortWorkNeverWaitsForALongJob() {
        const QTemporaryDir folder;
        Driver user(startOn(specOf({4, 3, 2, 1})));
        user.workspace.jobs.run("Exporting", nullptr, endlessJob);

        user.press("R");
        QTRY_VERIFY(user.keys() != "4 3 2 1");

        QGuiApplication::clipboard()->setText("9 8 7");
        user.press("Ctrl+V");
        QTRY_COMPARE(user.keys(), "9 8 7");

        for (const char* name : {"trace.csv", "kept.sortscope"}) {
            child<QPushButton>(user.beginExport(folder.filePath(name)), "accept").click();
            QTRY_VERIFY(QFile::exists(folder.filePath(name)));
        }

        user.find<QAction>("quiz").trigger();
        QTRY_VERIFY(user.window.findChild<QuizPanel*>()->question());
        user.find<QAction>("worksheets").trigger();
        QTRY_VERIFY(!user.find<ScenePreview>("preview").scene().shapes.empty());

        QTRY_COMPARE(user.workspace.jobs.running().size(), 1U);
        QCOMPARE(user.workspace.jobs.running().front().title, "Exporting");
    }

    void laterKeysReplaceThoseThatAreStillBeingRead() {
        Driver user;
        Gate gate;
        const auto slowRead = [&user, wait = gate.waiter()](const auto&, const auto&) {
            wait();
            return [&user] { user.window.load(builtInRun(specOf({1, 1}))); };
        };
        user.workspace.jobs.run("Reading", nullptr, slowRead, Jobs::newInput);
        user.paste("6 5 4");
        gate.open();
        QTest::qWait(50);
        user.settle();
        QCOMPARE(user.keys(), "6 5 4");
    }

    void longJobsShowProgressAndEscapeCancelsTheOneShown() {
        Driver user;
        user.workspace.jobs.run("Exporting", nullptr, endlessJob);
        user.workspace.jobs.run("Reading", nullptr, endlessJob);
        QTRY_COMPARE(user.find("work").findChild<QLabel*>()->text(), "Reading, and 1 more");
        QVERIFY(user.find("work").isVisible());
        user.press("Right");
        QTRY_COMPARE(user.shown(), Cursor{1});
        user.press("Esc");
        QCOMPARE(user.workspace.jobs.running().size(), 1U);
        QCOMPARE(user.find("work").findChild<QLabel*>()->text(), "Exporting");
        user.perform("Esc");
        QVERIFY(!user.find("work").isVisible());
    }

    void closingTheLabEndsItsProof() {
        Driver user;
        user.perform("Ctrl+Shift+N");
        auto& lab = user.find<NetworkLab>();
        child<QPlainTextEdit>(lab).setPlainText(brickWall(0));
        for (const auto leave : {&QDialog::reject, &QDialog::accept}) {
            QVERIFY(user.workspace.jobs.of(&lab));
            const auto proof = user.workspace.jobs.of(&lab)->state;
            (lab.*leave)();
            QVERIFY(user.workspace.jobs.running().empty());
            // The thread has let go of it.
            QTRY_COMPARE(proof.use_count(), 1);
            user.find<QAction>("networkLab").trigger();
        }
    }

    void theQuizFollowsTheCursorOfTheSameRun_data() {
        QTest::addColumn<QStringList>("actions");
        QTest::newRow("another backend") << QStringList{"useCpu"};
        QTest::newRow("a comparison") << QStringList{"compare"};
        QTest::newRow("a comparison that has ended") << QStringList{"compare", "useCpu", "compare"};
    }

    void theQuizFollowsTheCursorOfTheSameRun() {
        QFETCH(const QStringList, actions);
        Driver user(startOn(generatedSpec(8)));
        user.perform("Ctrl+U");
        user.perform("Return");
        const QString score = user.find<QLabel>("score").text();
        QVERIFY(!score.isEmpty());
        for (const QString& action : actions) {
            user.trigger(action);
        }
        for (const u32 pass : {3, 0, 4}) {
            user.player.seek(pass);
            user.settle();
            QCOMPARE(user.window.findChild<QuizPanel*>()->question()->pass, pass + 1);
        }
        QCOMPARE(user.find<QLabel>("score").text(), score);
    }

    void aComparisonKeepsTheMainRun() {
        Driver user(startOn(generatedSpec(64)));
        user.perform("End");
        QTRY_VERIFY(user.session.isMeasured());
        const auto times = [&user] {
            std::vector<std::optional<double>> all;
            for (const PassMetrics& pass : user.session.data(Pane::Main)->metrics)
                all.push_back(pass.kernelMs);
            return all;
        };
        const auto outline = user.session.outline();
        const auto measured = times();
        QVERIFY(measured.back());
        for (const auto& rival :
             std::vector<std::optional<Contender>>{Contender{"merge"}, Contender{"radix"}, std::nullopt}) {
            user.session.compareWith(rival);
            user.settle();
            QCOMPARE(user.session.outline(Pane::Rival) != nullptr, rival.has_value());
            QVERIFY(user.session.outline() == outline);
            QVERIFY(times() == measured);
        }
        user.perform("D");
        QVERIFY(user.session.outline()->spec.descending);
    }

    void quittingWaitsOnlyForAFileThatIsBeingWritten() {
        const QString given = qEnvironmentVariable("SORTSCOPE_TEST_FOLDER");
        if (given.isEmpty()) {
            const QTemporaryDir folder;
            QVERIFY(passesInOwnProcess("jobs_test", {{"SORTSCOPE_TEST_FOLDER", folder.path()}}));
            QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"whole.txt"});
            QCOMPARE(fileBytes(folder.filePath("whole.txt")), "first half, second half");
            return;
        }
        const auto stuck = []() -> std::shared_ptr<Backend> {
            for (;;)
                QTest::qSleep(1000);
        };
        QSemaphore opened;
        Driver user({.backends = {.gpu = stuck, .handOver = true}});
        const auto write = [&](const QString& name, bool cancellable) {
            user.workspace.jobs.run("Writing", nullptr, [=, &opened](const auto&, const Progress& progress) {
                OutputFile file((given + '/' + name).toStdString());
                file.write("first half, ");
                opened.release();
                QTest::qSleep(1500);
                if (cancellable)
                    progress.report(0, 0);
                file.write("second half");
                file.commit();
                return Worker::Reply();
            });
        };
        write("whole.txt", false);
        write("cancelled.txt", true);
        user.workspace.jobs.run("Reading", nullptr, [stuck](const auto&, const auto&) {
            stuck();
            return Worker::Reply();
        });
        opened.acquire(2);
        quitSoon();
    }
};

SORTSCOPE_TEST(JobsTest)

} // namespace sortscope::test

#include "jobs_test.moc"
