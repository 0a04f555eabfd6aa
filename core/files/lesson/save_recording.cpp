#include "core/files/lesson/save_recording.h"

#include "core/base/text.h"
#include "core/files/lesson/lesson.h"
#include "core/files/output/program_report.h"
#include "core/recorded/program/sources.h"

#include <QString>

#include <algorithm>

namespace sortscope {

void checkRecordingPath(const std::string& path, const std::vector<std::string>& inputs) {
    if (!QString::fromStdString(path).endsWith(".sortscope", Qt::CaseInsensitive))
        throw InputError("the run is saved as a lesson, so its name must end in .sortscope, not " + quoteToken(path));
    std::error_code missing;
    const auto isOutput = [&](const std::string& source) { return std::filesystem::equivalent(source, path, missing); };
    if (isProgramFile(std::filesystem::canonical(path, missing)) || std::ranges::any_of(inputs, isOutput))
        throw InputError(path + " is also an input of the program, which would be lost; choose another name");
    const OutputFile trial(path);
}

void saveRecording(const std::shared_ptr<const ProgramRecording>& recording, const std::string& path) {
    // The writer needs nothing of the opener but its program, and the rest is slow to make.
    LessonRun run = LessonRun::of({.program = recording});
    // A recording from a GPU has no code pane to say what it lacks, and a note goes wherever its pictures go.
    if (!recording->capture->device.empty())
        run.notes[0] = QString::fromStdString(reportText(*recording)).simplified().toStdString();
    OutputFile file(path);
    writeLesson({titleOf(*recording->capture), {run}}, file);
    file.commit();
}

} // namespace sortscope
