#include "core/files/lesson/lesson.h"
#include "tests/ui/window/driver.h"

#include <QDir>
#include <QPlainTextEdit>
#include <QRegularExpression>

namespace sortscope::test {
namespace {

/// The keys, the origins and the tables on either side of a pass, as lines of numbers.
QString numbersAround(Run& run, u32 pass) {
    const Outline& outline = *run.outline();
    QString text;
    for (const BufferState& buffer : run.frame(pass, Viewport::everything(), Logging::Off).buffers) {
        for (const Row* row : {&buffer.before, &buffer.after}) {
            QString keys;
            for (const u32 value : row->values) {
                text += QString(" %1").arg(value);
                keys += value < outline.n ? ' ' + QString::fromStdString(outline.data().text(value)) : " pad";
            }
            text += " \n" + (buffer.info.content == Content::Table ? "" : keys + " \n");
        }
    }
    return text;
}

} // namespace

class BuiltInLessonsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("path");
        const QFileInfoList files = QDir(":/resources/lessons").entryInfoList(QDir::Files, QDir::Name);
        QCOMPARE(files.size(), 8);
        for (const QFileInfo& file : files)
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
    }

    void playsToItsEndWithItsNotes() {
        QFETCH_GLOBAL(QString, path);
        const Lesson lesson = readLesson(RawInput::builtIn(path.toStdString()));
        WindowStart start = startOn();
        start.lesson = lesson;
        Driver user(start);
        user.player.setReducedMotion(true);
        const u32 lastPass = user.session.outline()->lastPass();
        QVERIFY(lesson.run().notes.contains(0) && lesson.run().notes.contains(lastPass));
        for (u32 pass = 0; pass <= lastPass; ++pass) {
            QCOMPARE(user.shown().pass, pass);
            QCOMPARE(user.find<QPlainTextEdit>("note").toPlainText().toStdString(),
                     lesson.run().notes.contains(pass) ? lesson.run().notes.at(pass) : "");
            user.perform("Right");
        }
        auto keys = std::get<std::vector<std::int32_t>>(lesson.run().spec.data->keys);
        std::sort(keys.begin(), keys.end());
        QStringList sorted;
        for (const std::int32_t key : keys)
            sorted.push_back(QString::number(key));
        QCOMPARE(user.keys(), sorted.join(' '));
    }

    void rowsThatNotesQuoteAreInTheirPasses() {
        QFETCH_GLOBAL(QString, path);
        const Lesson lesson = readLesson(RawInput::builtIn(path.toStdString()));
        BuiltInRun run(lesson.run().spec, backendUnderTest());
        verifyRun(lesson, 0, run);
        for (const auto& [pass, note] : lesson.run().notes) {
            for (const auto& match : QRegularExpression("\\d+( \\d+)+").globalMatch(qs(note))) {
                const QString quote = match.captured();
                QVERIFY2(numbersAround(run, pass).contains(' ' + quote + ' '), qPrintable(quote));
            }
        }
    }
};

SORTSCOPE_TEST(BuiltInLessonsTest)

} // namespace sortscope::test

#include "built_in_lessons_test.moc"
