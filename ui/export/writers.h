#pragma once

#include "core/files/output/file.h"
#include "ui/export/storyboard.h"

#include <functional>

// One function for each format. Those that take a file leave it to the caller to commit.

namespace sortscope {

/// Throws InputError for a name, a size or a handout that will not do, and SystemError if a program is missing.
const PictureFormatInfo& checkFile(const PictureRequest& request);
u32 mostPages(const PictureFormatInfo& format);

/// Writes the pages to the files of a series, which have one each or are only one: all files or none.
void writePages(Storyboard& storyboard, Range pages, const Series& series);

/// Throws SystemError if there is no memory for the pixels.
QImage pixelsOf(const Scene& scene);

/// How many pictures of this size may be painted at once.
u32 paintersFor(QSize size);

/// Paints and compresses on all cores, and hands the pictures over in order, on this thread.
void encodePngs(Storyboard& storyboard, Range pages,
                const std::function<void(u32 page, const Scene& scene, const QByteArray& png)>& take);

/// The same bytes for the same scene, with the fonts that it uses embedded.
std::string svgOf(const Scene& scene);

/// A tikzpicture that is 16 cm wide, and shrinks to fit a narrower column or a slide. It needs only the tikz package.
std::string tikzPicture(const Scene& scene);
/// A document whose one page is the picture.
std::string tikzDocument(const Scene& scene);

void writePdf(Storyboard& storyboard, Range pages, OutputFile& file);
/// The A4 sheets of a handout, for as long as `take` returns true.
void makeHandout(Storyboard& storyboard, Range pages, const std::function<bool(const Scene& sheet)>& take);
Scene firstHandoutSheet(Storyboard& storyboard, Range pages);

void writeHtml(Storyboard& storyboard, Range pages, OutputFile& file);

void writeGif(Storyboard& storyboard, Range pages, OutputFile& file);
void writeMp4(Storyboard& storyboard, Range pages, OutputFile& file);
/// Throws SystemError if it is not installed.
QString findFfmpeg();

/// Is given each scene in turn, with the frames for which it stands. Returns work that another thread will do.
using FrameEncoder = std::function<std::function<QByteArray()>(Scene scene, int frames)>;

/// Plays the pages at a frame rate, and encodes on all cores. A picture that stands still is encoded once. `take` gets
/// the results in order, on this thread.
void playFrames(Storyboard& storyboard, Range pages, int framesPerSecond, const FrameEncoder& encoder,
                const std::function<void(const QByteArray& bytes, int frames)>& take);

} // namespace sortscope
