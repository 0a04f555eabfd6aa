#include "app/cli/run_options.h"
#include "core/sorts/algorithms/catalog.h"
#include "ui/course/worksheet_file.h"

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

/// The words of an option that may be repeated, or have commas.
std::vector<std::string> wordsOfOption(const Arguments& arguments, std::string_view name) {
    std::vector<std::string> words;
    for (const std::string& value : arguments.all(name)) {
        for (const QString& word : QString::fromStdString(value).split(u','))
            words.push_back(word.trimmed().toStdString());
    }
    return words;
}

/// The arguments as each algorithm sees them, with only the settings and the network that it takes.
std::vector<Arguments> argumentsByAlgorithm(const Arguments& arguments) {
    const std::vector<std::string> names = wordsOfOption(arguments, "--algorithm");
    if (names.size() < 2)
        return {arguments};
    if (std::set(names.begin(), names.end()).size() < names.size())
        throw InputError("name each algorithm only once");
    const auto isFor = [](const std::string& assignment, const std::string& algorithm) {
        return std::ranges::count(findAlgorithm(algorithm).settings, assignment.substr(0, assignment.find('=')),
                                  &SettingInfo::name) > 0;
    };
    const auto takesNetwork = [](const std::string& algorithm) { return findAlgorithm(algorithm).takesNetwork; };
    // What none of them takes stays in, to be refused.
    std::vector<Arguments> all;
    for (const std::string& name : names) {
        Arguments& own = all.emplace_back(arguments);
        own.add("--algorithm", {name}, "");
        std::vector<std::string> settings = arguments.all("--set");
        std::erase_if(settings, [&](const std::string& setting) {
            return !isFor(setting, name) && std::ranges::any_of(names, std::bind_front(isFor, setting));
        });
        own.add("--set", settings, "");
        if (!takesNetwork(name) && std::ranges::any_of(names, takesNetwork))
            own.add("--network", {}, "");
    }
    return all;
}

ExitStatus runWorksheet(const Arguments& arguments) {
    const QString path = QString::fromStdString(arguments.text("--output"));
    const QString keyPath = arguments.has("--key") ? QString::fromStdString(arguments.text("--key"))
                            : path == "-"          ? QString()
                                                   : answerKeyPath(path);
    checkWorksheetPaths(path, keyPath);

    const bool ownKeys = arguments.has("--values") || arguments.has("--input") || arguments.has("--lesson");
    std::vector<Arguments> parts = argumentsByAlgorithm(arguments);
    const RunRequest run = asBuiltIn(readRunRequest(parts.front(), ownKeys ? InputNeed::Required : InputNeed::Ignored));
    WorksheetRequest request{.spec = run.spec,
                             .type = readOptions(arguments).type.value_or(KeyType::Int32),
                             .seed = arguments.number("--seed"),
                             .variants =
                                 static_cast<u32>(arguments.number("--variants", 1, WorksheetRequest::maxVariants)),
                             .title = arguments.text("--title")};
    for (Arguments& other : std::span(parts).subspan(1)) {
        other.add("--scene", {}, "");
        request.others.push_back(readRunRequest(other, InputNeed::Ignored).spec);
    }
    for (const std::string& kind : wordsOfOption(arguments, "--questions"))
        request.kinds.push_back(parseQuestionKind(kind));
    if (arguments.has("--generate"))
        request.shape = arguments.text("--generate");
    if (arguments.has("-n"))
        request.n = static_cast<u32>(arguments.number("-n", WorksheetRequest::minKeys, maxQuizCells));

    const Progress progress = terminalProgress("Writing the worksheets");
    onBackend(withoutTimes(run).backend, [&](const std::shared_ptr<Backend>& backend) {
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
         {.names = "-a,--algorithm",
          .value = "NAME,...",
          .help = "One or more of those in `sortscope list`, each with a part of the sheet; bitonic by default",
          .repeats = true},
         {.names = "--questions",
          .value = "KIND,...",
          .help = "Only these: table, swaps, partner, co-rank, destination, histogram, scan, sectors, banks, "
                  "work-span, launches",
          .repeats = true},
         {.names = "--variants", .value = "N", .help = "How many sheets, each with its own keys", .fallback = "1"},
         {"--key", "FILE", "The answer key. For exam.pdf it is exam-key.pdf unless named here"},
         {"--title", "TEXT", "The heading, in place of the algorithm's name"}},
    .run = runWorksheet,
});

} // namespace
} // namespace sortscope
