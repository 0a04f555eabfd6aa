// Exports as the programs that they are made for see them.

#include "core/course/quiz/document.h"
#include "core/files/output/file.h"
#include "core/keys/generate.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"
#include "tests/ui/views/scenes.h"
#include "ui/export/pictures.h"
#include "ui/export/writers.h"
#include "ui/scene/painter.h"

#include <QPainter>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QTest>

#include <unistd.h>

namespace sortscope::test {
namespace {

/// Each must come out of the PDF as it went in.
constexpr std::array scripts = {"Prüfung", "Łódź", "Þórður", "ąę«ß»", "Việt", "Ταξινόμηση", "Сортировка",
                                "Їжак",    "排序", "정렬",   "😀",     "a≤b",  "5€",         "a_b^c~d"};
constexpr std::array commands = {"#1 $ % & _ { } ~ ^ \\",
                                 "\\end{frame}\\end{document}",
                                 "\\input{x} ^^5c",
                                 "[a] <2-> ]]",
                                 "a\n\nb\r\tc\x7f\x01",
                                 "\xff\xc3",
                                 "}{",
                                 "\u0301\u200d"};

/// The box round all that is not white.
QRect inkOf(const QImage& image) {
    QRect ink;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (qGray(image.pixel(x, y)) < 128)
                ink |= QRect(x, y, 1, 1);
    return ink;
}

} // namespace

class OtherProgramsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder;

    QString saved(const QString& name, const std::string& content) {
        writeFile(folder.filePath(name).toStdString(), content);
        return folder.filePath(name);
    }

    /// The PDF's text. It fails the test if pdflatex stops, or if anything sticks out of its page.
    QString typeset(const std::string& latex) {
        const auto result = runProcess("pdflatex", {"-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape",
                                                    "-output-directory", folder.path(), saved("a.tex", latex)});
        if (result.status != 0 || result.out.contains("Overfull"))
            QTest::qFail(result.out.right(1500), __FILE__, __LINE__);
        return runProcess("pdftotext", {"-raw", folder.filePath("a.pdf"), "-"}).out;
    }

private slots:
    void figuresCompileInBeamerFrames() {
        if (!isInstalled("pdflatex"))
            QSKIP("needs pdflatex");
        Scene words{.size = {1280, 720}, .background = Qt::white};
        std::vector<const char*> texts(scripts.begin(), scripts.end());
        texts.insert(texts.end(), commands.begin(), commands.end());
        for (const Face face : {Face::Regular, Face::Bold, Face::Mono})
            for (std::size_t line = 0; line < texts.size(); ++line)
                words.add(Text{QPointF(20 + 400 * static_cast<int>(face), 20 + 30.0 * line), texts[line], 20, Qt::black,
                               Align::Left, face});
        BuiltInRun run = runOf("quick3", generate("small", 12));
        std::vector<Scene> scenes = {words};
        for (const ViewKind view : {ViewKind::Array, ViewKind::Source})
            scenes.push_back(sceneOf(run, view, {.cursor = {3}}));

        std::string slides = "\\documentclass{beamer}\n\\usepackage{tikz}\n\\begin{document}\n";
        for (const Scene& scene : scenes)
            slides += "\\begin{frame}{A title}\n" + tikzPicture(scene) + "\\end{frame}\n";
        for (const std::string& latex : {slides + "\\end{document}\n", tikzDocument(words)}) {
            const QString text = typeset(latex);
            QCOMPARE(text.count(u'\f'), latex.starts_with(slides) ? scenes.size() : 1);
            for (const char* word : scripts)
                QVERIFY2(QString(text).remove(u' ').count(word) == 3, word);
            QVERIFY(text.contains("end{document}"));
        }
    }

    void aWorksheetCompilesWithAnyTitle() {
        if (!isInstalled("pdflatex"))
            QSKIP("needs pdflatex");
        std::vector<PaperSheet> sheets(1);
        for (const char* title : scripts)
            sheets.front().emplace_back(Paragraph{ParagraphRole::Title, title});
        for (const char* title : commands) {
            sheets.front().emplace_back(Paragraph{ParagraphRole::Title, title});
            sheets.front().emplace_back(CellGrid{0, {{title, {title, "é字"}, {false, false}, true}}});
        }
        for (const QString& title : {QString("long title ").repeated(600), QString(900, u'W'), QString(3000, u'字')})
            sheets.push_back({Paragraph{ParagraphRole::Title, title.toStdString()}});
        const QString text = typeset(sheetsAsLatex(sheets)).remove(u' ');
        for (const char* word : scripts)
            QVERIFY2(text.contains(word), word);
        QCOMPARE(text.count("long"), 600);
        QCOMPARE(text.count(u'W'), 900);
    }

    void svgTextStaysInPlaceInAnotherFont() {
        for (const Align align : {Align::Left, Align::Centre, Align::Right}) {
            Scene scene{.size = {400, 60}, .scale = 2, .background = Qt::white};
            scene.add(Text{{200, 30}, "1111111", 30, Qt::black, align, Face::Bold});
            // Ones are narrow in our font, and half as wide again in one whose digits are all alike.
            QSvgRenderer renderer(QByteArray::fromStdString(svgOf(scene)).replace("\"Inter, ", "\"JetBrains Mono, "));
            QImage image(800, 120, QImage::Format_RGB32);
            QPainter painter(&image);
            renderer.render(&painter);
            const auto fixedPoint = [align](const QRect& ink) {
                return ink.left() + ink.width() * static_cast<int>(align) / 2;
            };
            const QRect ours = inkOf(renderScene(scene));
            QVERIFY(inkOf(image).width() > ours.width() + 20);
            QVERIFY(std::abs(fixedPoint(inkOf(image)) - fixedPoint(ours)) <= 6);
            QVERIFY(std::abs(inkOf(image).bottom() - ours.bottom()) <= 1);
        }
    }

    void svgDrawsWhatThePainterDoes() {
        for (const u32 n : {14U, 3000U}) {
            BuiltInRun run = runOf("bitonic", generate("small", n));
            for (const ViewKind view : {ViewKind::Array, ViewKind::Dots, ViewKind::Network}) {
                Scene scene = sceneOf(run, view, {.cursor = {4}, .phase = 0.5});
                std::erase_if(scene.shapes, [](const Shape& shape) { return std::holds_alternative<Text>(shape); });
                const QImage ours = renderScene(scene).scaled(160, 90, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
                QImage image(1280, 720, QImage::Format_RGB32);
                QPainter painter(&image);
                QSvgRenderer(QByteArray::fromStdString(svgOf(scene))).render(&painter);
                const QImage theirs = image.scaled(ours.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
                QVERIFY2(shareThatDiffers(ours, theirs, 47) == 0, viewInfo(view).name.data());
            }
        }
    }

    void thePageShowsItsNoteOnASmallScreen() {
        if (!isInstalled("chromium"))
            QSKIP("needs chromium");
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        PictureRequest request{.path = folder.filePath("a.html")};
        request.notes = {{0, "Short."}, {2, QString("A note of several lines. ").repeated(20).toStdString()}};
        exportPictures(std::array<Run*, 1>{&run}, request);
        const QString page = saved("probe.html", fileBytes(request.path).toStdString() + R"(<script>
            const heights = new Set();
            const shown = [...figures].every((figure, index) => {
              show(index);
              const [picture, end] = [figure.querySelector("img"), figure.lastElementChild].map(e => e.getBoundingClientRect());
              const controls = document.querySelector("nav").getBoundingClientRect();
              heights.add(picture.height);
              return picture.height > innerHeight / 4 && end.bottom <= controls.top && controls.bottom <= innerHeight + 1;
            });
            document.title = `shown ${shown}, layouts ${heights.size}`;
            </script>)");
        for (const char* size : {"1280,720", "1024,700"}) {
            QStringList arguments = {"--headless",
                                     "--disable-gpu",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--user-data-dir=" + folder.filePath("profile"),
                                     QStringLiteral("--window-size=") + size,
                                     "--dump-dom",
                                     "file://" + page};
            if (geteuid() == 0)
                arguments.prepend("--no-sandbox");
            QVERIFY2(runProcess("chromium", arguments).out.contains("<title>shown true, layouts 1<"), size);
        }
    }
};

SORTSCOPE_TEST(OtherProgramsTest)

} // namespace sortscope::test

#include "other_programs_test.moc"
