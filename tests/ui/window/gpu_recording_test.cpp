#include "core/files/lesson/save_recording.h"
#include "core/recorded/gpu/recording_of.h"
#include "tests/ui/window/coder.h"
#include "ui/panels/fact_table.h"

#include <QLibrary>
#include <QLineEdit>
#include <QPushButton>

namespace sortscope::test {

/// Recordings from a GPU in the window.
class GpuRecordingTest : public QObject {
    Q_OBJECT

private slots:
    void saysWhyNothingWasRecorded() {
        const SourceFolder folder;
        Driver user;
        user.trigger("recordProgram");
        const QWidget& dialog = user.find("recordDialog");
        auto& record = child<QPushButton>(dialog, "record");
        QVERIFY(!record.isEnabled());
        child<QLineEdit>(dialog, "folder").setText(folder.path({}));
        child<QLineEdit>(dialog, "command").setText("touch ran");
        record.click();
        user.settle();
        const bool hasDriver = QLibrary("cuda", 1).load();
        QVERIFY(labelText(dialog, "problem").contains(hasDriver ? "did not start CUDA" : "needs an NVIDIA GPU"));
        QCOMPARE(QDir(folder.path({})).isEmpty(), !hasDriver);
        QVERIFY(dialog.isVisible() && !user.session.outline()->program);
    }

    void comparesARecordingByWhatItHolds() {
        const SourceFolder folder;
        const std::string log = fileBytes(dataPath("launches/listing_merge.log")).toStdString();
        saveRecording(recordingOf(std::array<std::string_view, 1>{log}, {"sort", 0}),
                      folder.path("a.sortscope").toStdString());
        Driver user;
        user.drop({folder.path("a.sortscope")});
        QVERIFY(user.session.outline()->isGpuRecording());
        user.session.compareWith(Contender{"bitonic"});
        user.settle();
        const QList<QStringList>& rows = user.find<FactTable>("totals").rows();
        QCOMPARE(rows[1].mid(2), (QStringList{"not recorded", "–"}));
        QVERIFY(rows[1][1].endsWith("µs") && rows[2][0].startsWith("on NVIDIA"));
        QCOMPARE(rows[3].first(2), (QStringList{"Launches", QString::number(user.session.outline()->lastPass())}));
        QCOMPARE(rows.size(), 5);
    }
};

SORTSCOPE_TEST(GpuRecordingTest)

} // namespace sortscope::test

#include "gpu_recording_test.moc"
