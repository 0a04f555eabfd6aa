#include "app/cli/save_recording.h"

#include "core/base/text.h"
#include "core/files/lesson/lesson.h"
#include "core/recorded/program/sources.h"

#include <QString>

#include <algorithm>

namespace sortscope {

void checkRecordingPath(const std::string& path, const std::vector<std::string>& inputs) {
    if (!QString::fromStdString(path).endsWith(".sortscope", Qt::CaseInsensitive))
        throw InputError("-o saves the run as a lesson, so its name must end in .sortscope, not " + quoteToken(path));
    std::error_code missing;
    const auto isOutput = [&](const std::string& source) { return std::filesystem::equivalent(source, path, missing); };
    if (isProgramFile(std::filesystem::canonical(path, missing)) || std::ranges::any_of(inputs, isOutput))
        throw InputError(path + " is also an input of the program, which would be lost; choose another name");
    const OutputFile trial(path);
}

void saveRecording(const std::shared_ptr<const ProgramRecording>& recording, const std::string& path) {
    // The writer needs nothing of the opener but its program, and the rest is slow to make.
    const RunOpener opener{.program = recording};
    OutputFile file(path);
    writeLesson({titleOf(*recording->capture), {LessonRun::of(opener)}}, file);
    file.commit();
}

} // namespace sortscope
