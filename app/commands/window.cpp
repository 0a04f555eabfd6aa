#include "app/cli/show_window.h"
#include "core/recorded/program/sources.h"

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

bool isFile(const std::string& path) {
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing);
}

/// A table or an ambiguous file that comes with no word on how to read it, as from a file manager, goes to the
/// window's chooser.
bool needsColumnChooser(const Arguments& arguments) {
    const auto given = [&](std::string_view name) { return arguments.has(name); };
    if (!given("FILE") || !isFile(arguments.text("FILE")) ||
        std::ranges::any_of(std::array{"--column", "--label", "--type", "--decimal", "--list", "--lines"}, given))
        return false;
    const RawInput source = RawInput::file(arguments.text("FILE"));
    if (isLesson(source))
        return false;
    if (previewTable(source))
        return true;
    try {
        // A count on the first line shows only when all is read, which is quick at the sizes that have one.
        readKeys(source, {.mostKeys = source.bytes().size() < 1U << 22 ? none : 1});
        return false;
    } catch (const AmbiguousInput&) {
        return true;
    }
}

ExitStatus programWindow(const Arguments& arguments) {
    const RunRequest request = readRunRequest(arguments, InputNeed::Ignored);
    WindowStart start{.spec = request.spec};
    for (const std::string& path : arguments.all("FILE")) {
        // A file that cannot be read is an error before any window appears.
        RawInput::file(path);
        start.programPaths << QString::fromStdString(path);
    }
    showWindow(start, request, ExitStatus::Done);
    return ExitStatus::Done;
}

ExitStatus windowCommand(const Arguments& arguments) {
    const std::vector<std::string>& files = arguments.all("FILE");
    if (areProgram(files))
        return programWindow(arguments);
    if (files.size() > 1)
        throw InputError("give one file, or the source files of one program");
    const bool chooser = needsColumnChooser(arguments);
    const RunRequest request = readRunRequest(arguments, chooser ? InputNeed::Ignored : InputNeed::Optional);
    const std::string& file = arguments.text(arguments.has("FILE") ? "FILE" : "--lesson");
    showWindow({.spec = request.spec,
                .lesson = request.lesson,
                .lessonPath = isFile(file) ? QString::fromStdString(std::filesystem::absolute(file)) : QString(),
                .dataPath = chooser ? QString::fromStdString(file) : QString()},
               request, ExitStatus::Done);
    return ExitStatus::Done;
}

const bool windowAdded =
    addCommand({.name = "",
                .help = "Step through GPU sorting algorithms. With no subcommand, opens the window.",
                .takesRun = true,
                .needs = Needs::Display,
                .options = {{.names = "FILE",
                             .value = "FILE",
                             .help = "A lesson, data to sort, or the source files of a CUDA program",
                             .repeats = true}},
                .run = windowCommand});

} // namespace
} // namespace sortscope
