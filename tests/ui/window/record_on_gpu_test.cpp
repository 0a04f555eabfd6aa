#include "tests/support/program.h"
#include "tests/ui/window/coder.h"

#include <QLineEdit>
#include <QPushButton>

namespace sortscope::test {

/// It needs nvcc.
class RecordOnGpuTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> gpu_ = requireGpu();

private slots:
    void theWindowRecordsAndOpens() {
        const SourceFolder folder;
        const ProgramResult built =
            runProcess("nvcc", {"-arch=native", folder.write("a.cu", mendedSort()), "-o", folder.path("my sort")});
        QVERIFY2(built.status == 0, built.err);
        Driver user;
        user.trigger("recordProgram");
        const QWidget& dialog = user.find("recordDialog");
        child<QLineEdit>(dialog, "folder").setText(folder.path({}));
        child<QLineEdit>(dialog, "command").setText("\"./my sort\"");
        child<QPushButton>(dialog, "record").click();
        QTRY_VERIFY_WITH_TIMEOUT(user.session.outline()->isGpuRecording(), 60'000);
        user.settle();
        QVERIFY(!dialog.isVisible() && QFile::exists(folder.path("sort.sortscope")));
        user.perform("End");
        QCOMPARE(user.keys(), child<QPlainTextEdit>(dialog, "output").toPlainText().trimmed());
    }
};

SORTSCOPE_TEST(RecordOnGpuTest)

} // namespace sortscope::test

#include "record_on_gpu_test.moc"
