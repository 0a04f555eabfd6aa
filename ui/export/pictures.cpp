#include "ui/export/pictures.h"

#include "ui/export/writers.h"
#include "ui/views/network/wires.h"

#include <QFileInfo>

#include <algorithm>

namespace sortscope {
namespace {

constexpr int shortestSide = 16;
constexpr int longestSide = 16384;
constexpr int longestAnimatedSide = 4096;
constexpr u32 mostStills = maxSeriesFiles;
constexpr u32 mostAnimated = 400;
/// TeX runs out of memory on more shapes than this, and on a column summary.
constexpr std::size_t mostTikzShapes = 12000;
constexpr u32 mostTikzElements = 256;

const PictureFormatInfo& formatOf(const PictureRequest& request) {
    if (const PictureFormatInfo* format = pictureFormatOf(request.path))
        return *format;
    std::string extensions;
    for (const PictureFormatInfo& format : pictureFormats())
        extensions += " ." + std::string(format.extension);
    throw InputError("the name '" + request.path.toStdString() +
                     "' does not end in the extension of a picture:" + extensions);
}

u32 lastPassOf(std::span<const Outline* const> outlines) {
    return Lineup::lastPassOf(*outlines.front(), *outlines.back());
}

Range passesOf(std::span<const Outline* const> outlines, const PictureRequest& request, bool many) {
    const u32 last = lastPassOf(outlines);
    if (request.cursor)
        return {request.cursor->pass, request.cursor->pass + 1};
    const Range passes = request.passes.value_or(Range{many ? 0 : last, last + 1});
    return {passes.begin, lesser(passes.end, last + 1)};
}

std::vector<const Outline*> outlinesOf(Runs runs) {
    std::vector<const Outline*> outlines;
    for (const Run* run : runs)
        outlines.push_back(run->outline().get());
    return outlines;
}

void checkSize(const PictureRequest& request, const PictureFormatInfo& format) {
    const int longest = format.animated ? longestAnimatedSide : longestSide;
    const auto [least, most] = std::minmax({request.size.width(), request.size.height()});
    if (least < shortestSide || most > longest)
        throw InputError("each side of " + std::string(format.animated ? "an animation" : "a picture") +
                         " must be from " + std::to_string(shortestSide) + " to " + std::to_string(longest) +
                         " pixels");
    if (format.animated && !(request.seconds >= 0.05 && request.seconds <= 30))
        throw InputError("a pass must take from 0.05 to 30 seconds");
}

void checkView(const Outline& outline, const PictureRequest& request, const PictureFormatInfo& format) {
    if (!viewApplies(request.view, outline))
        throw InputError(outline.title + " has no " + std::string(viewInfo(request.view).name) + " view");
    const u32 inView = visibleRange(request.range, outline).size();
    const std::string keys = grouped(inView).toStdString();
    if (request.view == ViewKind::Network && inView > mostWires)
        throw InputError("a diagram of " + keys + " wires could not be read: zoom in to " + std::to_string(mostWires) +
                         " or fewer, for example with --range 0-31, or export the passes view");
    const bool showsKeys = request.view != ViewKind::Threads && request.view != ViewKind::Metrics &&
                           request.view != ViewKind::Source && request.view != ViewKind::Schedule;
    if (format.format == PictureFormat::Tikz && showsKeys && inView > mostTikzElements)
        throw InputError(keys + " keys are too many for TeX to draw: zoom in to " + std::to_string(mostTikzElements) +
                         " or fewer, for example with --range 0-63, or export a .pdf file and include that");
    const bool showsSteps = request.view != ViewKind::Passes && request.view != ViewKind::Tasks &&
                            request.view != ViewKind::Metrics &&
                            (request.view != ViewKind::Network || outline.can.showWires);
    if (request.steps && !request.cursor && !showsSteps)
        throw InputError("this view shows whole passes, not steps; the array, threads and source views show steps");
}

void checkCount(std::span<const Outline* const> outlines, const PictureRequest& request,
                const PictureFormatInfo& format) {
    const Range passes = passesOf(outlines, request, request.takesMany());
    if (passes.empty() || passes.begin > lastPassOf(outlines))
        throw InputError("there is no pass " + std::to_string(passes.begin) + ": the last is " +
                         std::to_string(lastPassOf(outlines)));
    if (!request.takesMany() && (passes.size() > 1 || (request.steps && !request.cursor)))
        throw InputError("a ." + std::string(format.extension) +
                         " file holds one picture: put %03d in its name to get a file for each, "
                         "or export a .pdf, .gif or .html file");
    if (const u32 most = mostPages(format); passes.size() > most)
        throw InputError(grouped(passes.size()).toStdString() + " passes are too many to export, as the limit is " +
                         grouped(most).toStdString() +
                         ": choose some, for example with --passes 0-49, or export the passes view as one picture");
    if (request.steps && !request.cursor && outlines.size() > 1)
        throw InputError("two runs have different steps, so they can be exported side by side only pass by pass");
}

void writeOne(Storyboard& storyboard, Range pages, PictureFormat format, OutputFile& file) {
    switch (format) {
    case PictureFormat::Png: break;
    case PictureFormat::Svg: file.write(svgOf(storyboard.scene(pages.begin))); break;
    case PictureFormat::Pdf: writePdf(storyboard, pages, file); break;
    case PictureFormat::Gif: writeGif(storyboard, pages, file); break;
    case PictureFormat::Mp4: writeMp4(storyboard, pages, file); break;
    case PictureFormat::Html: writeHtml(storyboard, pages, file); break;
    case PictureFormat::Tikz: {
        const std::string latex = tikzDocument(storyboard.scene(pages.begin));
        if (static_cast<std::size_t>(std::ranges::count(latex, '\n')) > mostTikzShapes)
            throw InputError(
                "this picture has too many shapes for TeX to draw: zoom in, or export a .pdf file and include that");
        file.write(latex);
    }
    }
}

} // namespace

std::span<const PictureFormatInfo> pictureFormats() {
    static constexpr std::array<PictureFormatInfo, 7> all = {
        {{PictureFormat::Png, "png", "PNG picture", false, false},
         {PictureFormat::Svg, "svg", "SVG drawing", false, false},
         {PictureFormat::Pdf, "pdf", "PDF document", true, false},
         {PictureFormat::Gif, "gif", "Animated GIF", true, true},
         {PictureFormat::Mp4, "mp4", "MP4 video", true, true},
         {PictureFormat::Html, "html", "Web page", true, false},
         {PictureFormat::Tikz, "tex", "LaTeX figure (TikZ)", false, false}}};
    return all;
}

const PictureFormatInfo* pictureFormatOf(const QString& path) {
    const std::string extension = QFileInfo(path).suffix().toLower().toStdString();
    const auto found = std::ranges::find(pictureFormats(), extension, &PictureFormatInfo::extension);
    return found == pictureFormats().end() ? nullptr : &*found;
}

bool PictureRequest::takesMany() const {
    const PictureFormatInfo* format = pictureFormatOf(path);
    return (format && format->holdsMany) || isNumbered(path.toStdString());
}

u32 mostPages(const PictureFormatInfo& format) {
    return format.animated ? mostAnimated : mostStills;
}

const PictureFormatInfo& checkFile(const PictureRequest& request) {
    const PictureFormatInfo& format = formatOf(request);
    checkSize(request, format);
    if (request.handout && format.format != PictureFormat::Pdf)
        throw InputError("a handout is a .pdf file");
    if (format.format == PictureFormat::Mp4)
        findFfmpeg();
    return format;
}

void checkPictureRequest(std::span<const Outline* const> outlines, const PictureRequest& request) {
    const PictureFormatInfo& format = formatOf(request);
    for (const Outline* outline : outlines)
        checkView(*outline, request, format);
    checkCount(outlines, request, format);
    checkFile(request);
}

void writePages(Storyboard& storyboard, Range pages, const Series& series) {
    const PictureFormat format = formatOf(storyboard.request()).format;
    OutputFiles files(series.paths, series.outdated);
    if (format == PictureFormat::Png) {
        encodePngs(storyboard, pages, [&](u32 page, const Scene&, const QByteArray& png) {
            files[page - pages.begin].write(png.toStdString());
        });
    } else {
        const auto perFile = static_cast<u32>(pages.size() / series.paths.size());
        for (u32 index = 0; index < series.paths.size(); ++index) {
            storyboard.report(index, series.paths.size());
            const u32 first = pages.begin + index * perFile;
            writeOne(storyboard, {first, first + perFile}, format, files[index]);
        }
    }
    files.commit();
}

Series exportPictures(Runs runs, const PictureRequest& request, const Progress& progress) {
    const std::vector<const Outline*> outlines = outlinesOf(runs);
    checkPictureRequest(outlines, request);
    PassBoard board(runs, request, progress);
    if (request.cursor)
        board.addPage(*request.cursor);
    else
        board.addPages(passesOf(outlines, request, request.takesMany()), mostPages(formatOf(request)));
    const auto count = static_cast<u32>(board.cursors().size());

    // Steps are numbered from 0 whichever passes they belong to, so they always start a series of their own.
    const bool bySteps = request.steps && !request.cursor;
    const u32 first = bySteps ? 0 : board.cursors().front().pass;
    const bool isWhole = bySteps || count > lastPassOf(outlines);
    Series series =
        planSeries(request.path.toStdString(), {first, first + count}, isWhole ? Leftovers::Remove : Leftovers::Refuse);
    writePages(board, {0, count}, series);
    return series;
}

Scene previewPicture(Runs runs, const PictureRequest& request, const Progress& progress) {
    PassBoard board(runs, request, progress);
    const Range passes = passesOf(outlinesOf(runs), request, request.handout);
    if (request.cursor)
        board.addPage(*request.cursor);
    else if (request.handout)
        board.addPages({passes.begin, lesser(passes.end, passes.begin + mostStills)}, mostStills);
    else
        board.addPages({greater(passes.end, 1) - 1, greater(passes.end, 1)}, none);
    const auto count = static_cast<u32>(board.cursors().size());
    return request.handout ? firstHandoutSheet(board, {0, count}) : board.scene(count - 1);
}

} // namespace sortscope
