#pragma once

#include "core/files/lesson/lesson.h"
#include "core/files/output/numbered.h"
#include "ui/views/view.h"

#include <QSize>

#include <map>

namespace sortscope {

enum class PictureFormat : u8 { Png, Svg, Pdf, Gif, Mp4, Html, Tikz };

struct PictureFormatInfo {
    PictureFormat format;
    /// Without the dot.
    std::string_view extension;
    /// As in a menu: "Animated GIF".
    std::string_view title;
    /// One file can hold many pictures. For the others, `%d` or `%03d` in the name gives a file for each.
    bool holdsMany;
    bool animated;
};

std::span<const PictureFormatInfo> pictureFormats();
/// By the extension, in any letter case. Null if it is not a picture's.
const PictureFormatInfo* pictureFormatOf(const QString& path);

struct PictureRequest {
    QString path;
    ViewKind view = ViewKind::Array;
    /// By default all passes if the file or its numbered name holds many, else the last.
    std::optional<Range> passes;
    /// A picture for each step of those passes.
    bool steps = false;
    /// Exactly one picture, at any grain, whatever `passes` and `steps` say.
    std::optional<Cursor> cursor;
    /// In pixels. Type and lines grow with it.
    QSize size = {1920, 1080};
    /// The zoom, and the origin of the element to follow.
    Range range = {0, none};
    u32 selected = none;
    /// The theme, caption, legend and warp size, and the phase of still pictures. Its cursor is not used.
    ViewState look;
    /// For a PDF: many pictures on an A4 sheet, instead of a page each.
    bool handout = false;
    /// For animations: how long each pass or step takes.
    double seconds = 1.5;
    /// A lesson's notes by pass, for a PDF and the HTML page.
    std::map<u32, std::string> notes;
    /// A lesson's times, which the Metrics view then shows as recorded.
    std::optional<RecordedTimes> recorded;
    std::optional<RecordedTimes> recordedOfRival;

    bool isFormat(PictureFormat format) const {
        return pictureFormatOf(path) && pictureFormatOf(path)->format == format;
    }
    /// Its file holds many pictures, or its name is numbered.
    bool takesMany() const;
};

/// One run, or two to be drawn side by side at equal progress: see Lineup.
using Runs = std::span<Run* const>;

/// Throws InputError, with what to do instead, for a request that is wrong or absurd, and SystemError if a program that
/// it needs is missing. Instant, so a dialog can ask after every edit.
void checkPictureRequest(std::span<const Outline* const> outlines, const PictureRequest& request);

/// Checks the request, then writes all its files or none. Runs on the thread that owns the runs.
Series exportPictures(Runs runs, const PictureRequest& request, const Progress& progress = {});

/// The request's last picture, for a preview or the clipboard: see renderScene(). The path may be empty.
Scene previewPicture(Runs runs, const PictureRequest& request, const Progress& progress = {});

} // namespace sortscope
