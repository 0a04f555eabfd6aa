#include "app/cli/run_options.h"
#include "ui/course/worksheet_file.h"

namespace sortscope {
namespace {

ExitStatus runWorksheet(const Arguments& arguments) {
    const QString path = QString::fromStdString(arguments.text("--output"));
    const QString keyPath = arguments.has("--key") ? QString::fromStdString(arguments.text("--key"))
                            : path == "-"          ? QString()
                                                   : answerKeyPath(path);
    checkWorksheetPaths(path, keyPath);

    const bool ownKeys = arguments.has("--values") || arguments.has("--input") || arguments.has("--lesson");
    const RunRequest run = asBuiltIn(readRunRequest(arguments, ownKeys ? InputNeed::Required : InputNeed::Ignored));
    WorksheetRequest request{.spec = run.spec,
                             .type = readOptions(arguments).type.value_or(KeyType::Int32),
                             .seed = arguments.number("--seed"),
                             .variants =
                                 static_cast<u32>(arguments.number("--variants", 1, WorksheetRequest::maxVariants)),
                             .title = arguments.text("--title")};
    if (arguments.has("--generate"))
        request.shape = arguments.text("--generate");
    if (arguments.has("-n"))
        request.n = static_cast<u32>(arguments.number("-n", WorksheetRequest::minKeys, maxQuizCells));

    const Progress progress = terminalProgress("Writing the worksheets");
    onBackend(run.backend, [&](const std::shared_ptr<Backend>& backend) {
        saveWorksheet(makeWorksheet(request, backend, progress), path, keyPath, progress);
    });
    if (!arguments.has("--key") && !keyPath.isEmpty())
        tell("the answer key is in " + keyPath.toStdString());
    return ExitStatus::Done;
}

const bool worksheetAdded = addCommand({
    .name = "worksheet",
    .help = "Write seeded variants of an exercise, and their answer key",
    .takesRun = true,
    .needs = Needs::Painting,
    .options =
        {{.names = "-o,--output",
          .value = "FILE",
          .help = "A .pdf, .tex or .md file, or - for Markdown",
          .required = true},
         {.names = "--variants", .value = "N", .help = "How many sheets, each with its own keys", .fallback = "1"},
         {"--key", "FILE", "The answer key. For exam.pdf it is exam-key.pdf unless named here"},
         {"--title", "TEXT", "The heading, in place of the algorithm's name"}},
    .run = runWorksheet,
});

} // namespace
} // namespace sortscope
