#include "tests/ui/window/driver.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFile>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QRadioButton>
#include <QTemporaryDir>

namespace sortscope::test {

class ImportTest : public QObject {
    Q_OBJECT

    /// In place, as an editor that truncates the file does.
    static void overwrite(const QString& path, const QByteArray& bytes) {
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

    static QStringList choicesIn(const QWidget& dialog) {
        QStringList texts;
        for (const QRadioButton* button : dialog.findChildren<QRadioButton*>())
            texts << button->text().simplified();
        return texts;
    }

private slots:
    void bothReadingsAreOfferedWithTheirKeys() {
        Driver user;
        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(choicesIn(dialog), (QStringList{"Without line 1: 30 10 20", "With line 1: 3 30 10 20"}));
            user.press("Return");
        });
        user.paste("3\n30 10 20");
        QCOMPARE(user.keys(), "30 10 20");
        QVERIFY(user.message().endsWith("took a list of 3 keys, from line 2"));

        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(choicesIn(dialog).value(1), "All cells as one list: 3 1 2 5");
            user.press("Down Return");
        });
        user.paste("3 1\n2 5");
        QCOMPARE(user.keys(), "3 1 2 5");
    }

    void aFileThatIsEditedDuringTheDialogIsReadAgain() {
        Driver user;
        const QTemporaryDir folder;
        const QString path = folder.filePath("marks.csv");
        overwrite(path, "name,score\n" + QByteArray("Ann,3\n").repeated(5000) + "Bob,x\n");
        user.onDialog([&](QWidget&) { user.press("Return"); });
        user.onDialog([&](QWidget&) {
            QFile maps("/proc/self/maps");
            QVERIFY(!maps.open(QIODevice::ReadOnly) || !maps.readAll().contains(path.toUtf8()));
            overwrite(path, "score,name\n7,Ann\n4,Bob\n");
            user.press("Return");
        });
        // The columns have moved, so the choice is made again.
        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(child<QComboBox>(dialog, "keyColumn").currentText(), "score");
            user.press("Return");
        });
        auto* content = new QMimeData;
        content->setUrls({QUrl::fromLocalFile(path)});
        QApplication::clipboard()->setMimeData(content);
        user.perform("Ctrl+V");
        QCOMPARE(user.keys(), "7 4");
        QCOMPARE(user.message(), "marks.csv: took 2 rows of column 1 \"score\", from line 2");
    }

    void wordsAreTypedAndEdited() {
        Driver user;
        user.paste("Oslo, New York, Lima");
        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(child<QPlainTextEdit>(dialog, "keys").toPlainText(), "Oslo, \"New York\", Lima");
            user.press("Return");
        });
        user.perform("I");
        user.session.select(0);
        user.onDialog([&](QWidget& dialog) {
            auto& field = child<QLineEdit>(dialog, "value");
            field.setText("7");
            user.press("Return");
            QVERIFY(dialog.isVisible());
            field.setText("Bern");
            user.press("Return");
        });
        emit user.workspace.editRequested();
        QTRY_COMPARE(user.keys(), "Bern New York Lima");
        QVERIFY(user.session.outline()->data().keys == KeyVector(std::vector<u32>{0, 2, 1}));
    }
};

SORTSCOPE_TEST(ImportTest)

} // namespace sortscope::test

#include "import_test.moc"
