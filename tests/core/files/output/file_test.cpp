#include "core/base/error.h"
#include "core/files/output/escape.h"
#include "core/files/output/file.h"
#include "core/files/output/json.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>
#include <QTest>
#include <QTextDocument>
#include <QXmlStreamReader>

namespace sortscope {

class FileTest : public QObject {
    Q_OBJECT

    const std::string hostile_ = "<b>&\"%_=1+1 'é' *a* [b](c) `d` \\e |f ~~g~~ </script>";

private slots:
    void theOldFileStaysUntilTheCommit() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("out.txt").toStdString();
        writeFile(path, "old");
        {
            OutputFile abandoned(path);
            abandoned.write(std::string(1 << 20, 'x'));
            QVERIFY(test::fileBytes(QString::fromStdString(path)) == "old");
        }
        QVERIFY(test::fileBytes(QString::fromStdString(path)) == "old");
        writeFile(path, "new");
        QVERIFY(test::fileBytes(QString::fromStdString(path)) == "new");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"out.txt"});
    }

    void aPathThatCannotBeWrittenIsAnError() {
        const QTemporaryDir folder;
        QVERIFY_THROWS_EXCEPTION(SystemError, writeFile(folder.filePath("no/such.txt").toStdString(), "x"));
        QVERIFY_THROWS_EXCEPTION(SystemError, writeFile(folder.path().toStdString(), "x"));
    }

    void textStaysTextInXml() {
        const QString escaped = QString::fromStdString(escapeXml(hostile_));
        QXmlStreamReader reader("<a b=\"" + escaped + "\">" + escaped + "</a>");
        QVERIFY(reader.readNextStartElement());
        QCOMPARE(reader.attributes().value("b").toString().toStdString(), hostile_);
        QCOMPARE(reader.readElementText().toStdString(), hostile_);
    }

    void textStaysTextInJson() {
        const std::string text = hostile_ + "\n\t\x01";
        const QJsonDocument document =
            QJsonDocument::fromJson(QByteArray::fromStdString(jsonText(Json::array({text}))));
        QCOMPARE(document.array().at(0).toString().toStdString(), text);
    }

    void textStaysTextInMarkdown() {
        QTextDocument document;
        document.setMarkdown(QString::fromStdString(escapeMarkdown(hostile_)));
        QCOMPARE(document.toPlainText().toStdString(), hostile_);
    }

    void spreadsheetsRunNoFormula() {
        QCOMPARE(csvField("=1+1"), "'=1+1");
        QCOMPARE(csvField("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
        QCOMPARE(csvField("-1+1"), "'-1+1");
        QCOMPARE(csvField("-1.5"), "-1.5");
        QCOMPARE(csvField("Oslo"), "Oslo");
    }
};

SORTSCOPE_TEST(FileTest)

} // namespace sortscope

#include "file_test.moc"
