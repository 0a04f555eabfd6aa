#include "core/files/output/file.h"
#include "core/keys/generate.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"
#include "tests/ui/views/scenes.h"
#include "ui/export/figures.h"
#include "ui/export/pictures.h"
#include "ui/scene/painter.h"

#include <QDir>
#include <QImageReader>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {
namespace {

constexpr auto hostileLabel = "<b>&\"%_=1+1";

} // namespace

class PicturesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder;
    std::optional<BuiltInRun> run;

    PictureRequest requestFor(const QString& name) const {
        return {.path = folder->filePath(name), .size = {800, 450}, .seconds = 0.3};
    }
    QStringList write(const PictureRequest& request, const Progress& progress = {}) {
        QStringList paths;
        for (const std::string& path : exportPictures(std::array<Run*, 1>{&*run}, request, progress).paths)
            paths << QString::fromStdString(path);
        return paths;
    }
    QImage expected(u32 pass) {
        PictureRequest request = requestFor("any.png");
        request.cursor = {pass};
        return renderScene(previewPicture(std::array<Run*, 1>{&*run}, request));
    }
    QStringList files() const { return QDir(folder->path()).entryList(QDir::Files | QDir::Hidden); }

    QString refusal(const PictureRequest& request) {
        try {
            write(request);
        } catch (const InputError& error) {
            return files().isEmpty() ? error.what() : "a file was left";
        }
        return "it was not refused";
    }

private slots:
    void init() {
        folder = std::make_unique<QTemporaryDir>();
        run = runOf("bitonic", Dataset{std::vector<std::int32_t>{50, 30, 80, 10},
                                       {hostileLabel, "\\x{$#^~", "é字\x01", "</svg>"},
                                       hostileLabel});
    }

    void pngHoldsTheLastPassAtAnySize() {
        QCOMPARE(QImage(write(requestFor("a.PNG")).front()).convertToFormat(QImage::Format_RGB32), expected(3));
        for (const QSize size : {QSize(16, 16), QSize(333, 1001), QSize(2999, 401)}) {
            PictureRequest request = requestFor("a.png");
            request.size = size;
            QCOMPARE(QImageReader(write(request).front()).size(), size);
        }
    }

    void aNumberedNameGivesAFileForEachPassOrStep() {
        PictureRequest request = requestFor("100% pass %03d.png");
        request.passes = {2, 4};
        write(request);
        QCOMPARE(files(), (QStringList{"100% pass 002.png", "100% pass 003.png"}));
        QCOMPARE(QImage(folder->filePath(files().front())).convertToFormat(QImage::Format_RGB32), expected(2));

        run = runOf("bitonic-tiled", {50, 30, 80, 10}, {{"tile", 4}});
        request = requestFor("step%d.svg");
        request.steps = true;
        QCOMPARE(write(request).size(), 1 + run->frame(1, {}).steps.size());
    }

    void svgHasRealTextAndTheSameBytesEachTime() {
        const QString path = write(requestFor("a.svg")).front();
        const auto read =
            runPython("import sys, xml.etree.ElementTree as x\n"
                      "for t in x.parse(sys.argv[1]).iter('{http://www.w3.org/2000/svg}text'): print(ascii(t.text))",
                      {path});
        QVERIFY2(read.status == 0, read.err);
        for (const char* text : {hostileLabel, "</svg>", "80", "Pass 3 of 3"})
            QVERIFY2(read.out.contains(text), text);
        const QByteArray first = fileBytes(path);
        init();
        QCOMPARE(fileBytes(write(requestFor("b.svg")).front()), first);
    }

    void pdfHasAPageForEachPassOrOneSheet() {
        if (!isInstalled("pdftotext"))
            QSKIP("needs pdftotext");
        PictureRequest request = requestFor("a.pdf");
        for (const bool handout : {false, true}) {
            request.handout = handout;
            const QByteArray text = runProcess("pdftotext", {write(request).front(), "-"}).out;
            QCOMPARE(text.count('\f'), handout ? 1 : 4);
            QCOMPARE(text.count(hostileLabel), 4);
            QVERIFY(text.contains("Pass 3 of 3"));
        }
        runProcess("pdftoppm", {"-png", "-r", "144", "-f", "2", "-singlefile", write(requestFor("a.pdf")).front(),
                                folder->filePath("page")});
        QVERIFY(shareThatDiffers(QImage(folder->filePath("page.png")), expected(1)) < 0.02);
    }

    void gifPlaysFromTheInputToTheResult() {
        QImageReader reader(write(requestFor("a.gif")).front());
        QVERIFY(reader.imageCount() > 12);
        QVERIFY(shareThatDiffers(reader.read(), expected(0)) < 0.0005);
        QImage last;
        while (reader.canRead())
            last = reader.read();
        QVERIFY(shareThatDiffers(last, expected(3)) < 0.0005);
    }

    void gifKeepsThePaleTintsOfTablesAndOldKeys() {
        run = runOf("sample", generate("small", 27));
        PictureRequest request = requestFor("a.gif");
        QImageReader reader(write(request).front());
        std::vector<QImage> frames;
        while (reader.canRead())
            frames.push_back(reader.read());
        const QImage still = expected(5);
        const auto wrongPixels = [&](const QImage& frame) {
            int wrong = 0;
            for (int y = 2; y < still.height() - 2; y += 2) {
                for (int x = 2; x < still.width() - 2; x += 2) {
                    const QRgb wanted = still.pixel(x, y);
                    const QRgb found = frame.pixel(x, y);
                    const bool isFlat = wanted == still.pixel(x - 2, y - 2) && wanted == still.pixel(x + 2, y + 2) &&
                                        wanted == still.pixel(x + 2, y - 2) && wanted == still.pixel(x - 2, y + 2);
                    wrong += isFlat &&
                             std::max({std::abs(qRed(found) - qRed(wanted)), std::abs(qGreen(found) - qGreen(wanted)),
                                       std::abs(qBlue(found) - qBlue(wanted))}) > 5;
                }
            }
            return wrong;
        };
        QCOMPARE(wrongPixels(std::ranges::min(frames, {}, wrongPixels)), 0);
    }

    void mp4EndsOnTheResult() {
        if (!isInstalled("ffmpeg"))
            QSKIP("needs ffmpeg");
        const QString path = write(requestFor("-a b;$(c).mp4")).front();
        const auto frame = runProcess("ffmpeg", {"-v", "error", "-sseof", "-0.2", "-i", path, "-frames:v", "1", "-f",
                                                 "image2", "-c:v", "png", "-"});
        QVERIFY(shareThatDiffers(QImage::fromData(frame.out), expected(3)) < 0.002);
    }

    void mp4KeepsItsColoursAtAnOddSize() {
        if (!isInstalled("ffmpeg"))
            QSKIP("needs ffmpeg");
        PictureRequest request = requestFor("a.mp4");
        request.size = {801, 451};
        const auto frame =
            runProcess("ffmpeg", {"-v", "error", "-sseof", "-0.2", "-i", write(request).front(), "-frames:v", "1",
                                  "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "image2", "-c:v", "png", "-"});
        const QImage video = QImage::fromData(frame.out);
        QCOMPARE(video.size(), QSize(802, 452));
        const QImage still = expected(3);
        int colourful = 0;
        for (int x = 10; x < 790; x += 10) {
            const QColor wanted = still.pixelColor(x, 250);
            if (still.copy(x - 8, 242, 16, 16) != still.copy(x - 7, 243, 16, 16))
                continue;
            colourful += wanted.saturation() > 80;
            for (const auto channel : {&QColor::red, &QColor::green, &QColor::blue})
                QVERIFY(std::abs((video.pixelColor(x, 250).*channel)() - (wanted.*channel)()) <= 3);
        }
        QVERIFY(colourful > 0);
    }

    void mp4WithoutFfmpegSaysSo() {
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", folder->path().toLocal8Bit());
        QVERIFY_THROWS_EXCEPTION(SystemError, write(requestFor("a.mp4")));
        QVERIFY(files().isEmpty());
    }

    void htmlIsSelfContainedAndKeepsTextAsText() {
        PictureRequest request = requestFor("a.html");
        request.notes[2] = "</p><script>alert(1)</script> %1";
        const auto read = runPython("import sys, html.parser\n"
                                    "class P(html.parser.HTMLParser):\n"
                                    "    def handle_starttag(s, tag, attrs): print('tag', tag, "
                                    "dict(attrs).get('src', dict(attrs).get('href', ''))[:14])\n"
                                    "    def handle_data(s, data): print('text', ascii(data))\n"
                                    "P().feed(open(sys.argv[1], encoding='utf-8').read())",
                                    {write(request).front()});
        QCOMPARE(read.out.count("tag img data:image/png"), 4);
        QCOMPARE(read.out.count("tag script"), 1);
        QVERIFY(!read.out.contains("tag b ") && !read.out.contains("http"));
        QVERIFY(read.out.contains("text '</p><script>alert(1)</script> %1"));
        QVERIFY(read.out.contains(hostileLabel));
    }

    void tikzEscapesLabels() {
        const QString path = write(requestFor("a.tex")).front();
        const QByteArray latex = fileBytes(path);
        QVERIFY(latex.contains("\\textless{}b\\textgreater{}\\&") && latex.contains("\\%\\_=1+1"));
        QVERIFY(!latex.contains("\\x{"));
    }

    void twoRunsStandSideBySideAndTheShorterHolds() {
        BuiltInRun shorter = runOf("merge", {50, 30, 80, 10});
        PictureRequest request = requestFor("a.png");
        request.size = {1600, 600};
        const Scene scene = previewPicture(std::array<Run*, 2>{&*run, &shorter}, request);
        QCOMPARE(scene.pixelSize().toSize(), request.size);
        QVERIFY(scene.title.contains("Pass 3 of 3") && scene.title.contains("Pass 2 of 2"));
        QCOMPARE(layoutFault(scene), QString());
    }

    void aCancelLeavesTheOldFileWhole() {
        for (const PictureFormatInfo& format : pictureFormats()) {
            if (format.format == PictureFormat::Mp4 && !isInstalled("ffmpeg"))
                continue;
            const PictureRequest request = requestFor(QStringLiteral("old.") + format.extension.data());
            writeFile(request.path.toStdString(), "old");
            const Progress cancel([&](u64 done, u64) { return format.holdsMany && done < 2; });
            QVERIFY_THROWS_EXCEPTION(Cancelled, write(request, cancel));
            QCOMPARE(fileBytes(request.path), "old");
            QVERIFY(QFile::remove(request.path));
            QCOMPARE(files(), QStringList());
        }
    }

    void absurdRequestsAreRefusedWithAdvice() {
        PictureRequest request = requestFor("a.png");
        request.passes = {0, 3};
        QVERIFY(refusal(request).contains("%03d"));
        request.passes = {9, 10};
        QVERIFY(refusal(request).contains("the last is 3"));
        request = requestFor("a.png");
        request.size = {100000, 100};
        QVERIFY(refusal(request).contains("16384"));
        QVERIFY(refusal(requestFor("a.bmp")).contains(".svg"));

        run = runOf("odd-even", generate("random", 1 << 16));
        QVERIFY(refusal(requestFor("%d.png")).contains("--passes"));
        QVERIFY(refusal(requestFor("a.tex")).contains("--range"));
        request = requestFor("a.svg");
        request.view = ViewKind::Network;
        QVERIFY(refusal(request).contains("65,536 wires"));
    }

    void twoChartsCompareByAreaAndSayWhatDiffers() {
        std::vector<RunFigures> figures;
        for (const u32 tile : {4, 16}) {
            BuiltInRun tiled = runOf("bitonic-tiled", generate("random", 64), {{"tile", tile}, {"fuse", 1}});
            tiled.measure();
            figures.push_back({"Tiled", tiled.outline(), tiled.metrics()});
        }
        const Scene scene = metricPicture(figures, Metric::ActiveThreads, none, {{1280, 720}});
        QCOMPARE(scene.title, "Tiled, tile 4 | Tiled, tile 16");
        const std::vector<Box> bars = shapesOf<Box>(scene);
        QCOMPARE(bars.size(), figures[0].outline->lastPass() + figures[1].outline->lastPass());
        QVERIFY(figures[0].outline->lastPass() > figures[1].outline->lastPass());
        QVERIFY(std::abs(bars.front().rect.width() - bars.back().rect.width()) < 0.01);
    }
};

SORTSCOPE_TEST(PicturesTest)

} // namespace sortscope::test

#include "pictures_test.moc"
