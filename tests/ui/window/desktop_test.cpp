#include "core/files/output/file.h"
#include "tests/support/program.h"
#include "tests/ui/window/driver.h"
#include "ui/chrome/widgets.h"

#include <QAbstractScrollArea>
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTemporaryDir>
#include <QWindow>

#include <random>

namespace sortscope::test {

/// The window among other windows: fonts, focus, the full screen, small screens and the settings file.
class DesktopTest : public QObject {
    Q_OBJECT

    static bool scrolls(const QWidget& content) {
        return qobject_cast<const QAbstractScrollArea*>(content.parentWidget()->parentWidget()) != nullptr;
    }

    /// The first control that is cut off by its window or by the screen, or nothing. What scrolls does not count.
    static QString cutOff(const QWidget& window) {
        const QSize screen = window.screen()->availableSize();
        if (window.width() > screen.width() || window.height() > screen.height() - 30)
            return QString("%1 is %2 x %3").arg(window.windowTitle()).arg(window.width()).arg(window.height());
        for (const QWidget* control : window.findChildren<QWidget*>()) {
            if (control->window() != &window || !control->isVisible() || !(control->focusPolicy() & Qt::TabFocus))
                continue;
            for (const QWidget* outer = control; outer != &window && !scrolls(*outer);) {
                outer = outer->parentWidget();
                if (!outer->rect().contains(QRect(control->mapTo(outer, QPoint()), control->size())))
                    return window.windowTitle() + ": " + control->metaObject()->className() + ' ' +
                           control->objectName();
            }
        }
        return {};
    }

    static QString arrangement(const Driver& user) {
        QString text;
        QDebug out(&text);
        for (const QSplitter* splitter : user.window.findChildren<QSplitter*>())
            out << splitter->orientation() << splitter->sizes() << splitter->handleWidth()
                << splitter->childrenCollapsible();
        out << user.window.windowState();
        return text;
    }

private slots:
    void notesKeepTheirSizeWhilePresenting() {
        Driver user;
        user.trigger("3-bitonic-network");
        user.perform("F5");
        const auto& note = user.find<QPlainTextEdit>("note");
        const int size = note.document()->defaultFont().pixelSize();
        QVERIFY(size >= 18);
        for (const QString& key : QString("Right Right Right Right Right Right T Left P Right Right T N").split(' ')) {
            user.perform(key);
            QCOMPARE(note.document()->defaultFont().pixelSize(), size);
        }
    }

    void noThemeChangesAFont() {
        Driver user;
        user.trigger("3-bitonic-network");
        user.perform("C Ctrl++ Ctrl++");
        for (const char* tool : {"quiz", "checkKernel", "networkLab", "worksheets", "export"})
            user.trigger(tool);
        const auto fonts = [&user] {
            QStringList all;
            for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
                if (widget->isVisible())
                    all << widget->metaObject()->className() + widget->objectName() + widget->font().toString();
            }
            all.sort();
            return all;
        };
        const QStringList before = fonts();
        user.trigger("nextTheme");
        QCOMPARE(fonts(), before);
    }

    void theKeysReturnWhenTwoDialogsCloseTogether() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("old.csv").toStdString(), "old");
        Driver user;
        const QWidget& dialog = user.beginExport(folder.filePath("old.csv"));
        user.settle();
        user.onDialog([](QWidget& question) { QTest::keyClick(&question, Qt::Key_Y, Qt::AltModifier); });
        child<QPushButton>(dialog, "accept").click();
        // Not settle(), which would hand the keys on itself.
        QTRY_COMPARE(QApplication::activeWindow(), &user.window);
        QTRY_VERIFY(QFileInfo(folder.filePath("old.csv")).size() > 3);
        user.press("Right");
        QTRY_COMPARE(user.shown(), Cursor{1});
    }

    void aHeldKeyRepeatsStepsButNoSwitch() {
        Driver user;
        const auto hold = [&user](Qt::Key key) {
            QWindow* window = user.window.windowHandle();
            for (int press = 0; press < 4; ++press)
                qt_sendShortcutOverrideEvent(window, 0, key, Qt::NoModifier, {}, press > 0);
            user.settle();
        };
        hold(Qt::Key_Right);
        QCOMPARE(user.shown(), Cursor{4});
        for (const Qt::Key key : {Qt::Key_F5, Qt::Key_C, Qt::Key_D, Qt::Key_L, Qt::Key_P})
            hold(key);
        QVERIFY(user.window.isFullScreen() && user.session.rival() && user.session.spec().descending);
        QVERIFY(!user.workspace.look->showLegend && user.player.isPredicting());
        for (const QAction* action : user.window.actions())
            QVERIFY2(!action->isCheckable() || !action->autoRepeat(), qPrintable(action->text()));
    }

    void aRepeatThatQtTakesForANewPressSwitchesNothing() {
        Driver user;
        const auto releaseAndPress = [&user](ulong released, ulong pressed) {
            QKeyEvent release(QEvent::KeyRelease, Qt::Key_F5, Qt::NoModifier);
            release.setTimestamp(released);
            QCoreApplication::sendEvent(&user.canvas(), &release);
            qt_sendShortcutOverrideEvent(user.window.windowHandle(), pressed, Qt::Key_F5, Qt::NoModifier);
            user.settle();
            return user.window.isFullScreen();
        };
        QVERIFY(releaseAndPress(100, 200));
        QVERIFY(releaseAndPress(240, 240));
        QVERIFY(!releaseAndPress(280, 330));
    }

    void presentingAndTheFullScreenAgree() {
        Driver user;
        std::mt19937 random(5);
        const std::function<void()> moves[] = {[&] { user.press("F5"); }, [&] { user.press("Esc"); },
                                               [&] { user.window.showFullScreen(); }, [&] { user.window.showNormal(); },
                                               [&] { user.window.showMaximized(); }};
        for (int move = 0; move < 30; ++move) {
            moves[random() % std::size(moves)]();
            user.settle();
            QCOMPARE(user.workspace.look->presenting, user.window.isFullScreen());
        }
        user.window.showMaximized();
        user.perform("F5");
        user.perform("Esc");
        QCOMPARE(user.window.windowState(), Qt::WindowMaximized);
    }

    void everythingFitsASmallScreen() {
        if (QGuiApplication::primaryScreen()->size() != QSize(960, 540)) {
            const QTemporaryDir folder;
            const QString screens = folder.filePath("screens.json");
            writeFile(screens.toStdString(), R"({"screens": [{"name": "small", "width": 960, "height": 540}]})");
            QVERIFY(passesInOwnProcess(
                "desktop_test", {{"QT_QPA_PLATFORM", "offscreen:configfile=" + screens}, {"QT_SCALE_FACTOR", "1"}}));
            return;
        }
        Driver user;
        user.window.resize(960, 490);
        for (const char* lesson : {"4-shared-memory", "8-radix"}) {
            user.trigger(lesson);
            for (const char* keys : {"Right .", "4", "5", "C", "4", "5", "Ctrl+U", "Ctrl+W", "C"}) {
                user.perform(keys);
                QCOMPARE(cutOff(user.window), "");
                QVERIFY2(user.canvas().height() >= 100, keys);
            }
        }
        QStringList faults;
        const auto inspect = [&faults](QWidget& dialog) {
            QCoreApplication::processEvents();
            faults << cutOff(dialog);
            if (dialog.findChild<QWidget*>("overflow"))
                faults.back() += dialog.windowTitle() + " scrolls";
            dialog.close();
        };
        user.perform(".");
        for (const char* name : {"typeKeys", "generate", "editValue", "goToPass", "sweep", "shortcuts", "about", "open",
                                 "saveLessonAs", "export"}) {
            user.onDialog(inspect);
            user.trigger(name);
        }
        for (const char* name : {"checkKernel", "networkLab", "worksheets"}) {
            user.trigger(name);
            for (QDialog* dialog : user.window.findChildren<QDialog*>()) {
                if (dialog->isVisible())
                    inspect(*dialog);
            }
        }
        QCOMPARE(faults.size(), 13);
        QCOMPARE(faults.join(""), "");
    }

    void aDialogThatOutgrowsTheScreenScrolls() {
        Driver user;
        QDialog dialog(&user.window);
        auto* field = new QLineEdit;
        column(&dialog, {new QLineEdit, field});
        field->setFocus();
        dialog.show();
        QVERIFY(!dialog.findChild<QWidget*>("overflow"));
        field->setMinimumWidth(5000);
        QTRY_VERIFY(dialog.findChild<QWidget*>("overflow"));
        QCoreApplication::processEvents();
        QCOMPARE(cutOff(dialog), "");
        QVERIFY(field->isVisible() && dialog.focusWidget() == field);
    }

    void damagedSettingsGiveTheDefaults() {
        const QTemporaryDir folder;
        WindowStart start = startOn();
        start.settingsPath = folder.filePath("window.ini");
        QString fresh;
        QString dragged;
        {
            Driver user(start);
            fresh = arrangement(user);
            user.window.showNormal();
            user.window.resize(1280, 720);
            user.find<QSplitter>("columns").setSizes({300, 600, 380});
            user.settle();
            dragged = arrangement(user);
            QVERIFY(dragged != fresh && user.window.close());
        }
        QCOMPARE(arrangement(Driver(start)), dragged);

        const std::string sound = fileBytes(start.settingsPath).toStdString();
        const auto damage = [&](const std::function<void(QSettings&)>& edit) {
            writeFile((start.settingsPath += 'x').toStdString(), sound);
            QSettings settings(start.settingsPath, QSettings::IniFormat);
            edit(settings);
        };
        damage([](QSettings& settings) { settings.setValue("layout/columns", settings.value("layout/pictures")); });
        QCOMPARE(arrangement(Driver(start)), fresh);
        for (const char* key : {"layout/window", "layout/columns", "layout/pictures"}) {
            damage(
                [key](QSettings& settings) { settings.setValue(key, settings.value(key).toByteArray().chopped(6)); });
            QCOMPARE(arrangement(Driver(start)), fresh);
        }
        for (const QVariant& junk : QVariantList{"", "maybe", 2.9, -1, QStringList{"a", "b"}, QSize(1, 1)}) {
            damage([&junk](QSettings& settings) {
                for (const QString& key : settings.allKeys())
                    settings.setValue(key, junk);
            });
            const Driver user(start);
            QVERIFY(*user.workspace.look == Preferences());
            QCOMPARE(arrangement(user), fresh);
        }
    }
};

SORTSCOPE_TEST(DesktopTest)

} // namespace sortscope::test

#include "desktop_test.moc"
