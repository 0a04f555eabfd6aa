#include "tests/ui/window/coder.h"
#include "ui/panels/fact_table.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QTabBar>
#include <QTextBlock>
#include <QToolButton>

#include <random>

namespace sortscope::test {

/// A user's program in the window, from Run to its findings.
class CodeRunningTest : public QObject {
    Q_OBJECT

    static constexpr auto sorted = "16 19 20 21 32 37 44 46 51 53 55 59 75 88 92 95";

    static QByteArray withMain(const QByteArray& lines) {
        return mendedSort().replace("int main() {\n", "int main(int argc, char** argv) {\n" + lines);
    }

    static void waitForOutput(Coder& user, const char* start) {
        QTRY_VERIFY_WITH_TIMEOUT(user.report().output.starts_with(start), 30'000);
        user.settle();
    }

private slots:
    void onlyTheUserRunsCode() {
        const SourceFolder folder;
        const QByteArray source = withMain("fclose(fopen(\"ran\", \"w\"));\n");
        Coder user;
        user.drop({folder.write("a.cu", source)});
        QVERIFY(user.find("cover").isVisible() && !user.canvas().isVisible());
        QVERIFY(user.status().contains("no sandbox"));
        user.retype("75", "76");
        user.perform("Ctrl+S");
        folder.replace("a.cu", source);
        QTRY_COMPARE(user.editor().toPlainText(), source);
        user.settle();
        QVERIFY(!QFile::exists(folder.path("ran")));

        user.perform("Ctrl+R");
        user.press("Esc");
        user.perform("End");
        QVERIFY(QFile::exists(folder.path("ran")));
        QCOMPARE(user.keys(), sorted);
        QCOMPARE(user.find<QPlainTextEdit>("output").toPlainText().trimmed(), sorted);
        QVERIFY(user.find("emulated").isVisible() && !user.find("badge").isVisible());
        QVERIFY(!user.status().contains("sandbox"));
        const auto counters = child<FactTable>(user.find("codePane"), "counters").rows();
        QVERIFY(counters.size() > 1 && !counters.back().front().contains("PU"));
    }

    void savingAnywhereRunsAgainAndKeepsThePlace() {
        const SourceFolder folder;
        const QByteArray source = "#include \"inc/word.h\"\n" + withMain("printf(WORD \" first \");\n");
        folder.write("inc/word.h", "#define WORD \"a\"\n");
        Coder user({folder.write("a.cu", source)});
        user.perform("Ctrl+R");
        user.press("Esc");
        user.perform("Right Down Right Right Down Down Right V");
        user.session.setRange({0, 8});
        user.settle();
        const Cursor cursor = user.shown();
        QVERIFY(cursor.event);

        user.retype("first", "second");
        QVERIFY(user.editor().marks() == RunMarks() && user.status().contains("earlier text"));
        user.perform("Ctrl+S");
        QVERIFY(user.report().output.starts_with("a second"));
        const int line = user.editor().textCursor().blockNumber();
        folder.replace("a.cu", "\n\n" + folder.read("a.cu").replace("WORD \"", "WORD \"!"));
        waitForOutput(user, "a! second");
        QVERIFY(std::abs(user.editor().textCursor().blockNumber() - line) <= 2);
        folder.replace("inc/word.h", "#define WORD \"b\"\n");
        waitForOutput(user, "b!");
        folder.write("inc/word.h", "#define WORD \"c\"\n");
        waitForOutput(user, "c!");
        QCOMPARE(user.shown(), cursor);
        QCOMPARE(user.session.range(), (Range{0, 8}));
        QCOMPARE(user.workspace.look->mainView, ViewKind::Cells);
        QCOMPARE(user.editor().marks().lit.size(), 1U);

        const auto outline = user.session.outline();
        user.retype("threadIdx", "nobody");
        user.perform("Ctrl+S");
        QVERIFY(user.session.outline() == outline);
        QCOMPARE(user.status(), "The program does not build. The picture is of the earlier text.");
        const u32 wrong = lineWith(folder.read("a.cu"), "nobody");
        QVERIFY(user.editor().notes().find(wrong)->second.contains("nobody"));
        user.press("Ctrl+Home Return");
        QCOMPARE(user.editor().notes().begin()->first, wrong + 1);
    }

    void linesAreLitAndLeadToTheirEvents() {
        const SourceFolder folder;
        const QByteArray source = mendedSort();
        Coder user({folder.write("a.cu", source)});
        user.perform("Ctrl+R");
        user.press("Esc");
        user.perform("Right");
        const RunMarks& marks = user.editor().marks();
        const u32 load = lineWith(source, "tile[t] = keys[t]");
        const u32 store = lineWith(source, "keys[t] = tile[t]");
        QCOMPARE(*marks.lit.begin(), lineWith(source, "__global__"));
        QCOMPARE(*marks.lit.rbegin(), store + 1);
        // 16 threads, and 64 bytes of global memory.
        QCOMPARE(marks.costs.at(load).loads, 16U);
        QCOMPARE(marks.costs.at(load).sectors, 2U);
        QVERIFY(user.editor().tipFor(load).contains("modelled"));
        user.perform("Down");
        QCOMPARE(marks.lit, (std::set{load, load + 1}));

        for (const u32 line : {store, load, lineWith(source, "tile[t] = b"), store}) {
            const Cursor before = user.shown();
            user.clickNumber(line);
            QCOMPARE(marks.lit, std::set{line});
            QVERIFY(user.shown() != before && user.shown().event);
        }
        user.clickNumber(load + 1);
        QCOMPARE(user.shown(), (Cursor{1, 0}));
        user.clickNumber(lineWith(source, "<<<"));
        QCOMPARE(user.shown(), Cursor{1});
        user.clickNumber(1);
        QVERIFY(user.message().contains("No thread runs line 1"));
        user.editor().reveal({load, load + 1});
        QTest::mouseClick(user.editor().viewport(), Qt::LeftButton, {}, user.editor().lineRect(load).center());
        user.settle();
        QCOMPARE(user.shown(), (Cursor{1, 0, 0}));
    }

    void aRaceLeadsToItsMomentAndToAnotherOrder() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", racySort)});
        user.perform("Ctrl+R");
        user.perform("F8");
        const Finding race = user.report().findings.front();
        const Frame& frame = *user.session.frameOf(1);
        const Cursor cursor = user.shown();
        const Event& event = frame.events[frame.steps[cursor.step.value()].events.begin + cursor.event.value()];
        QCOMPARE(event.thread, race.witness.thread);
        QCOMPARE(user.editor().marks().lit, std::set{race.witness.line.number});
        for (const Witness& each : {race.witness, race.other})
            QVERIFY(user.editor().tipFor(each.line.number).contains(QString("Thread %1 ").arg(each.thread)));

        child<QToolButton>(user.find("card"), "compareOrderButton").click();
        user.settle();
        QCOMPARE(user.session.outline(Pane::Rival)->data().keys, user.session.outline()->data().keys);
        QVERIFY(user.session.outline(Pane::Rival)->program->output != user.report().output);

        const std::string racyOutput = user.report().output;
        folder.replace("a.cu", mendedSort());
        waitForOutput(user, sorted);
        user.trigger("compareEdit");
        QCOMPARE(user.session.outline(Pane::Rival)->program->output, racyOutput);
        user.perform("C");
        user.perform("C");
        QVERIFY(user.session.outline(Pane::Rival)->can.rerun && user.find("totals").isVisible());
        QCOMPARE(user.session.rival()->algorithm, "bitonic");
    }

    void aRaceAcrossBlocksIsShownToMatter() {
        const SourceFolder folder;
        // Blocks that take turns at each barrier give one result, whichever starts.
        Coder user({folder.write("a.cu", R"(#include <cstdio>
__device__ int cells[2], seen[2];
__global__ void meet() {
  cells[blockIdx.x] = 1;
  __syncthreads();
  seen[blockIdx.x] = cells[1 - blockIdx.x];
}
int main() {
  int host[2];
  meet<<<2, 1>>>();
  cudaMemcpyFromSymbol(host, seen, sizeof host);
  printf("%d %d", host[0], host[1]);
})")});
        user.perform("Ctrl+R");
        user.trigger("compareOrder");
        QCOMPARE(user.report().output, "1 1");
        QCOMPARE(user.session.outline(Pane::Rival)->program->output, "0 1");
    }

    void aFindingInAnotherSortIsZoomedTo() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", R"(#include <cstdlib>
__global__ void sortPhase(int* a, int phase, int n, int stray) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
  if (stray && a[i + 1] < 0) return;
  if (i + 1 < n && a[i] > a[i + 1]) { int t = a[i]; a[i] = a[i + 1]; a[i + 1] = t; }
}
int main() {
  for (int n : {8, 128}) {
    int h[128], *d;
    for (int i = 0; i < n; ++i) h[i] = rand() % 999 + 1;
    cudaMalloc(&d, 4 * n);
    cudaMemcpy(d, h, 4 * n, cudaMemcpyHostToDevice);
    for (int phase = 0; phase < n; ++phase) sortPhase<<<n / 8, 4>>>(d, phase, n, n > 8 && phase == 5);
    cudaMemcpy(h, d, 4 * n, cudaMemcpyDeviceToHost);
  }
})")});
        user.perform("Ctrl+R");
        user.onDialog([](QWidget& dialog) {
            child<QComboBox>(dialog, "sort").setCurrentIndex(0);
            child<QLineEdit>(dialog, "nameOf_d").setText("<b>cards");
            static_cast<QDialog&>(dialog).accept();
        });
        const auto capture = user.session.run().program->capture;
        user.trigger("correctKeys");
        QCOMPARE(user.session.outline()->data().name, "8 keys in <b>cards");
        QTest::mouseClick(&user.find("card"), Qt::LeftButton);
        QTRY_VERIFY(user.shown().event);
        QCOMPARE(user.shown().pass, 6U);
        QCOMPARE(user.session.range(), (Range{96, 128}));
        QVERIFY(user.session.run().program->capture == capture);
    }

    void severalFilesWithOptionsAndAStop() {
        const SourceFolder folder;
        folder.write("lib/twice.h", "int twice(int);\n");
        Coder user;
        user.drop({folder.write("twice.cpp", "int twice(int x) { return 2 * x; }\n"),
                   folder.write("part.cu", "int part = PART;\n"), folder.write("main.cu", R"(#include <cstdio>
#include <twice.h>
#include "part.cu"
int main(int argc, char** argv) {
  int x = 0;
  scanf("%d", &x);
  printf("%s %d %d\n", argv[1], twice(x), part);
  for (volatile long i = 0; argc > 2; i = i + 1) fflush(stdout);
})")});
        const auto setOptions = [&](const char* arguments) {
            user.onDialog([arguments](QWidget& dialog) {
                child<QLineEdit>(dialog, "arguments").setText(arguments);
                child<QLineEdit>(dialog, "folders").setText("-I lib");
                child<QLineEdit>(dialog, "defines").setText("-DPART=7");
                child<QPlainTextEdit>(dialog, "input").setPlainText("21");
                static_cast<QDialog&>(dialog).accept();
            });
            user.find<QAction>("programOptions").trigger();
        };
        setOptions("\"two words\"");
        user.trigger("runProgram");
        QCOMPARE(user.report().output, "two words 42 7\n");
        QCOMPARE(user.find<QTabBar>("files").count(), 4);

        // It has neither keys nor launches.
        user.window.setFocus();
        for (const char* keys :
             {"Right", "Down", "End", "Space", "C", "D", "R", "E", ".", "F",   "V",   "+",      "F8",
              "1",     "2",    "3",   "4",     "5", "6", "7", "8", "H", "F10", "F10", "Ctrl+C", "Ctrl+U"})
            user.perform(keys);
        QVERIFY(user.session.outline()->program && !user.session.rival());

        setOptions("endless loop");
        QTRY_VERIFY_WITH_TIMEOUT(user.find<QPlainTextEdit>("output").toPlainText().startsWith("endless"), 30'000);
        user.trigger("stopProgram");
        QCOMPARE(user.status(), "You stopped the program.");
        user.chooseAlgorithm("merge");
        QVERIFY(user.session.outline()->n > 0);
        user.window.setFocus();
        user.perform("Alt+Left");
        QCOMPARE(user.report().output, "two words 42 7\n");
    }

    void aUserWithNoPlanNeverSeesWrongLines() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", racySort)});
        user.perform("Ctrl+R");
        const QStringList keys = QString("Right Right Left Down Down Up Home End F8 F8 C V + 0 1 2 4 5 6 7 F9 F10 "
                                         "Alt+Left Alt+Right Shift+E Ctrl+F . P")
                                     .split(' ');
        const QList<QByteArray> texts = {racySort, "\n\n" + mendedSort(), "int main() {}", "int main() { no }"};
        std::mt19937 random(qEnvironmentVariableIntValue("SORTSCOPE_TEST_SEED"));
        for (int action = 0; action < 160; ++action) {
            const auto choice = random() % 100;
            user.window.setFocus();
            if (choice < 6) {
                folder.replace("a.cu", texts[static_cast<qsizetype>(random() % texts.size())]);
                QTest::qWait(40);
            } else if (choice < 9) {
                user.find<QAction>(choice < 8 ? "compareEdit" : "compareOrder").trigger();
            } else if (choice < 25) {
                emit user.editor().lineClicked(1 + random() % 30, true);
            } else if (const QString& key = keys[static_cast<qsizetype>(random() % keys.size())];
                       key != "Shift+E" || user.session.run().program) {
                user.press(key);
            }
            if (random() % 3 != 0)
                continue;
            user.settle();
            const auto& report = user.session.outline()->program;
            if (!report || qs(report->files.front().text) != user.editor().toPlainText())
                QVERIFY(user.editor().marks() == RunMarks());
            else
                QCOMPARE(user.editor().marks().lit.empty(), user.workspace.mainPass() == 0);
        }
    }

    void aLecturerDeletesABarrier() {
        Coder user;
        user.chooseAlgorithm("bitonic-tiled");
        user.paste("5 3 8 1 9 2 7 4");
        user.perform("End Shift+E");
        QVERIFY(user.editor().hasFocus() && user.editor().source().path().isEmpty());
        const Cursor end = user.shown();
        user.perform("Ctrl+R");
        QCOMPARE(user.shown(), end);
        QCOMPARE(user.keys(), "1 2 3 4 5 7 8 9");
        QVERIFY(user.report().findings.empty());
        user.editor().source().replaceText(user.editor().toPlainText().remove("__syncthreads();"));
        user.perform("Ctrl+R");
        QVERIFY(user.report().hasErrors());
        user.workspace.look.change([](Preferences& look) { look.presenting = true; });
        user.perform("F8");
        QVERIFY(user.editor().isVisible() && user.shown().event);
        const Finding& race = user.report().findings.front();
        QVERIFY(user.editor().isInView(race.witness.line.number));
        // The other line is far above, in a helper.
        QTRY_VERIFY(user.find("farLine").isVisible());
        QTest::mouseClick(&user.find("farLine"), Qt::LeftButton);
        QVERIFY(user.editor().isInView(race.other.line.number));
    }

    void aLessonShowsItsSourceAndLeavesTheDiskAlone() {
        const SourceFolder folder;
        folder.write("inc/word.h", "#define WORD \"kept\"\n");
        const QByteArray source = "#include \"inc/word.h\"\n" + withMain("printf(WORD);\n");
        {
            Coder author({folder.write("a.cu", source)});
            author.perform("Ctrl+R");
            author.perform("Esc Right");
            author.pickFile(folder.path("a.sortscope"));
            author.perform("Ctrl+S");
        }
        folder.write("a.cu", "other");
        QVERIFY(QDir(folder.path("inc")).removeRecursively());
        Coder user;
        user.drop({folder.path("a.sortscope")});
        QCOMPARE(user.editor().toPlainText(), source);
        QVERIFY(!user.editor().marks().lit.empty() && user.status().contains("no sandbox"));
        user.retype("(WORD", "(\"re\" WORD");
        user.perform("Ctrl+R");
        QVERIFY(user.report().output.starts_with("rekept"));
        user.pickFile(folder.path("copy.cu"));
        user.perform("Ctrl+S");
        QCOMPARE(folder.read("a.cu"), "other");
        QVERIFY(folder.read("copy.cu").contains("\"re\""));
    }
};

SORTSCOPE_TEST(CodeRunningTest)

} // namespace sortscope::test

#include "code_running_test.moc"
