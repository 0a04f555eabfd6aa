#pragma once

#include "core/files/output/trace.h"
#include "ui/export/slides.h"

#include <variant>

namespace sortscope {

struct DataRequest {
    QString path;
    TraceOptions options;
};

/// The algorithm's listing, as a program that sorts the run's keys, or the source of a user's program.
struct ProgramRequest {
    static constexpr auto extension = "cu";
    QString path;
};

using ExportRequest = std::variant<PictureRequest, SlideRequest, DataRequest, ProgramRequest>;

/// A picture, or the first lines of a text.
using ExportPreview = std::variant<Scene, QString>;

/// Runs on the thread that owns the runs.
ExportPreview previewExport(Runs runs, const ExportRequest& request, const Progress& progress);

class Workspace;

/// What a lesson of the run on screen would hold.
QString describeLesson(const Workspace& workspace);

/// Starts a job that exports the runs now on screen, whatever becomes of them there, and says when it is done.
void startExport(Workspace& workspace, const ExportRequest& request);

} // namespace sortscope
