#include "core/files/output/file.h"
#include "tests/support/program.h"
#include "tests/ui/window/driver.h"
#include "ui/course/network_lab.h"
#include "ui/course/quiz_panel.h"
#include "ui/dialogs/scene_preview.h"
#include "ui/session/quit.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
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
            user.window.findChild<QAction*>("export")->trigger();
            const QWidget& dialog = *QApplication::activeModalWidget();
            Driver::child<QLineEdit>(dialog, "path").setText(folder.filePath(name));
            Driver::child<QPushButton>(dialog, "accept").click();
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
        const auto gate = std::make_shared<QSemaphore>();
        QSemaphoreReleaser release(*gate);
        const auto slowRead = [&user, gate](const auto&, const auto&) {
            gate->acquire();
            return [&user] { user.window.load(builtInRun(specOf({1, 1}))); };
        };
        user.workspace.jobs.run("Reading", nullptr, slowRead, Jobs::newInput);
        user.paste("6 5 4");
        release = QSemaphoreReleaser();
        QTest::qWait(50);
        user.settle();
        QCOMPARE(user.keys(), "6 5 4");
    }

    void escapeCancelsTheJobThatIsShown() {
        Driver user;
        user.workspace.jobs.run("Exporting", nullptr, endlessJob);
        user.workspace.jobs.run("Reading", nullptr, endlessJob);
        QTRY_COMPARE(user.find("work").findChild<QLabel*>()->text(), "Reading, and 1 more");
        user.press("Esc");
        QCOMPARE(user.workspace.jobs.running().size(), 1U);
        QCOMPARE(user.find("work").findChild<QLabel*>()->text(), "Exporting");
    }

    void closingTheLabEndsItsProof() {
        Driver user;
        user.perform("Ctrl+Shift+N");
        auto& lab = *user.window.findChild<NetworkLab*>();
        QString brickWall;
        for (int layer = 0; layer < 64; ++layer)
            for (int wire = layer % 2; wire < 63; wire += 2)
                brickWall += QString("%1:%2 ").arg(wire).arg(wire + 1);
        lab.findChild<QPlainTextEdit*>()->setPlainText(brickWall);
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
            user.find<QAction>(qPrintable(action)).trigger();
            user.settle();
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
