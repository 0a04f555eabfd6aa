#pragma once

#include "core/files/output/file.h"
#include "ui/export/storyboard.h"

#include <functional>

// One function for each format. Those that take a file leave it to the caller to commit.

namespace sortscope {

using Cursors = std::span<const Cursor>;

/// Throws SystemError if there is no memory for the pixels.
QImage pixelsOf(const Scene& scene);

/// Paints and compresses on all cores, and hands the pictures over in order, on this thread.
void encodePngs(Storyboard& storyboard, Cursors cursors,
                const std::function<void(std::size_t index, const Scene& scene, const QByteArray& png)>& take);

/// The same bytes for the same scene, with the fonts that it uses embedded.
std::string svgOf(const Scene& scene);

/// A tikzpicture that is 16 cm wide, and shrinks to fit a narrower column or a slide. It needs only the tikz package.
std::string tikzPicture(const Scene& scene);
/// A document whose one page is the picture.
std::string tikzDocument(const Scene& scene);

void writePdf(Storyboard& storyboard, Cursors cursors, OutputFile& file);
/// One A4 sheet of a handout, from its first picture on.
Scene handoutSheet(Storyboard& storyboard, Cursors cursors, std::size_t first);

void writeHtml(Storyboard& storyboard, Cursors cursors, OutputFile& file);

void writeGif(Storyboard& storyboard, Cursors cursors, OutputFile& file);
void writeMp4(Storyboard& storyboard, Cursors cursors, OutputFile& file);
/// Throws SystemError if it is not installed.
QString findFfmpeg();

/// Plays the cursors at a frame rate. A picture that stands still is shown once, for several frames.
void playFrames(Storyboard& storyboard, Cursors cursors, int framesPerSecond,
                const std::function<void(const QImage& image, int frames)>& show);

} // namespace sortscope
