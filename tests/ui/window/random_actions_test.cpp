#include "core/course/check/check.h"
#include "core/keys/generate.h"
#include "tests/ui/window/driver.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QWheelEvent>

#include <random>

namespace sortscope::test {
namespace {

/// A user with no plan, who often does not wait for the window.
class Monkey {
public:
    Monkey(Driver& user, u32 seed) : user_(user), random_(seed) {}

    void act() {
        const u32 choice = below(100);
        if (choice < 62)
            pressKey();
        else if (choice < 84)
            useMouse();
        else if (choice < 89)
            user_.find<QAction>(algorithms()[below(algorithms().size())].name.c_str()).trigger();
        else if (choice < 92)
            loadKeys();
        else if (choice < 94)
            loadDump();
        else if (choice < 97)
            changeSetting();
        else
            user_.window.resize(static_cast<int>(700 + below(900)), static_cast<int>(450 + below(500)));

        if (below(4) == 0) {
            user_.player.setPlaying(false);
            user_.settle();
            check();
        } else {
            QCoreApplication::processEvents();
        }
    }

private:
    u32 below(std::size_t bound) { return static_cast<u32>(random_() % bound); }

    void pressKey() {
        static const QStringList keys =
            QString("Right Right Right Right Left Left Down Down Down Up Home End Space P [ ] = = - 0 Shift+Left "
                    "Shift+Right Shift+Up Shift+Down . , F V 1 2 3 4 5 6 7 L C D R H F5 F9 F10 Esc Alt+Left Ctrl+C "
                    "Ctrl+E Ctrl+= Ctrl+- I E G F1 S Shift+S PgDown PgUp Del Ctrl+Z Ctrl+Y Alt+Up Backspace Return")
                .split(' ');
        const QString& key = below(300) == 0 ? QStringLiteral("T") : keys[below(keys.size())];
        user_.window.setFocus();
        user_.press(key);
    }

    void useMouse() {
        QWidget& target = user_.find(std::array{"main", "main", "second", "rival", "listing", "timeline"}[below(6)]);
        if (!target.isVisible())
            return;
        const auto somewhere = [&] { return QPoint(below(target.width()), below(target.height())); };
        const QPoint point = somewhere();
        if (below(2) == 0) {
            QWheelEvent wheel(point, target.mapToGlobal(point), {}, {0, static_cast<int>(below(1200)) - 480}, {}, {},
                              Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(&target, &wheel);
            return;
        }
        const QPoint end = below(2) == 0 ? point : somewhere();
        QTest::mousePress(&target, Qt::LeftButton, {}, point);
        QTest::mouseMove(&target, end);
        QTest::mouseRelease(&target, Qt::LeftButton, {}, end);
    }

    void loadKeys() {
        constexpr std::array sizes = {0, 1, 2, 3, 8, 16, 27, 32, 40, 200, 1500};
        RunSpec spec = user_.session.spec();
        spec.data = std::make_shared<const Dataset>(generate(inputShapes()[below(inputShapes().size())].name,
                                                             sizes[below(sizes.size())],
                                                             keyTypes()[below(keyTypes().size())], below(100)));
        user_.window.load(builtInRun(spec), below(5));
    }

    /// A recorded run, with a copy of a key or a foreign value from some row on.
    void loadDump() {
        const RunSpec spec =
            generatedSpec(std::array{6, 16, 27, 1500}[below(4)], std::array{"bitonic", "merge"}[below(2)]);
        BuiltInRun right(spec, openCpuBackend(), 0);
        const u32 wrongPass = 1 + below(right.outline()->lastPass());
        const std::string wrong = below(2) == 0 ? "-5" : spec.data->text(0);
        std::string text;
        for (u32 pass = 0; pass <= right.outline()->lastPass(); pass += 1 + below(40) / 39, text += '\n')
            for (u32 index = 0; const u32 origin : right.row(pass).values)
                text += (++index == 3 && pass >= wrongPass ? wrong
                         : origin < spec.data->size()      ? spec.data->text(origin)
                                                           : "2147483647") +
                        ' ';
        const CheckedDump checked =
            checkDump(RawInput::memory(text, "dump"), spec, openCpuBackend(), {.keepsRows = true});
        user_.window.load(*checked.result.run, below(5));
    }

    void changeSetting() {
        const auto boxes = user_.window.centralWidget()->findChildren<QComboBox*>();
        if (boxes.empty())
            return;
        QComboBox* box = boxes[below(boxes.size())];
        box->setCurrentIndex(static_cast<int>(below(box->count() - 1)));
        emit box->activated(box->currentIndex());
    }

    /// What is on screen must be what a fresh run has at the cursor.
    void check() const {
        const ViewData& data = *user_.session.data(Pane::Main);
        QCOMPARE(data.outline->spec.data, user_.session.spec().data);
        QCOMPARE(data.outline->spec.algorithm, user_.session.spec().algorithm);
        QCOMPARE(user_.shown(), user_.workspace.settledCursor());
        const std::unique_ptr<Run> fresh = user_.session.run().open(openCpuBackend(), 0, {});
        QVERIFY(fresh->row(user_.workspace.mainPass(), data.frame->viewport).values == data.frame->after().values);
    }

    Driver& user_;
    std::mt19937 random_;
};

} // namespace

class RandomActionsTest : public QObject {
    Q_OBJECT

private slots:
    void twoThousandActionsKeepTheWindowTrue() {
        Driver user;
        QTimer dismisser;
        connect(&dismisser, &QTimer::timeout, this, [] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
                dialog->reject();
        });
        dismisser.start(5);
        Monkey monkey(user, 1 + qEnvironmentVariableIntValue("SORTSCOPE_TEST_SEED"));
        for (int action = 0; action < 2000 && !QTest::currentTestFailed(); ++action) {
            monkey.act();
            QTRY_VERIFY(!QApplication::activeModalWidget());
            if (!user.window.isActiveWindow()) {
                user.window.activateWindow();
                QVERIFY(QTest::qWaitForWindowActive(&user.window));
            }
        }
    }
};

SORTSCOPE_TEST(RandomActionsTest)

} // namespace sortscope::test

#include "random_actions_test.moc"
