#include "app/cli/parser.h"

#include "app/cli/run_options.h"

#include <QFile>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sortscope {
namespace {

std::vector<Option> optionsOf(const Command& command) {
    std::vector<Option> options = command.options;
    // A command may have its own form of a RUN option.
    for (const Option& option : command.takesRun ? runOptions() : std::vector<Option>()) {
        if (std::ranges::count(command.options, option.names, &Option::names) == 0)
            options.push_back(option);
    }
    return options;
}

std::string lastName(const Option& option) {
    return option.names.substr(option.names.rfind(',') + 1);
}

void declare(CLI::App& app, const Option& option, const std::string& group) {
    const bool positional = !option.names.starts_with('-');
    if (!positional && option.value.empty() && option.choices.empty()) {
        app.add_flag(option.names, option.help)->group(group)->disable_flag_override();
        return;
    }
    const std::string valueName =
        option.choices.empty() ? option.value : fmt::to_string(fmt::join(option.choices, "|"));
    CLI::Option* added = app.add_option(option.names, CLI::callback_t(), option.help);
    added->group(group)
        ->type_name(positional ? "" : valueName)
        ->required(option.required)
        ->default_str(option.fallback);
    if (!option.choices.empty())
        added->check(CLI::IsMember(option.choices).description(""));
    if (option.repeats && positional)
        added->expected(1, -1)->allow_extra_args();
    else if (option.repeats)
        added->take_all();
}

/// The parser of a command, below that of its group if its name has two words.
CLI::App* declare(CLI::App& root, const Command& command) {
    CLI::App* app = &root;
    std::istringstream words(command.name);
    for (std::string word; words >> word;) {
        // A group's line in the help names its members.
        if (app != &root) {
            const bool first = app->get_require_subcommand_min() == 0;
            app->description(first ? "Commands: " + word : app->get_description() + ", " + word)->require_subcommand(1);
        }
        const auto known = app->get_subcommands([&](CLI::App* child) { return child->get_name() == word; });
        app = known.empty() ? app->add_subcommand(word, command.help) : known.front();
    }
    const std::vector<Option> options = optionsOf(command);
    for (std::size_t i = 0; i < options.size(); ++i)
        declare(*app, options[i], i < command.options.size() ? "Options" : "Run");
    return app;
}

Invocation invocationOf(const Command& command, const CLI::App& app) {
    Invocation invocation{&command, {}};
    for (const Option& option : optionsOf(command))
        invocation.arguments.add(lastName(option), app.get_option(lastName(option))->results(), option.fallback);
    return invocation;
}

/// Reversed, as CLI11 wants them. `--set a=1 b=2` gets a second --set, since a greedy option would swallow a file too.
std::vector<std::string> reversedWords(int argc, char** argv) {
    std::vector<std::string> words;
    for (const std::string_view word : std::span(argv, argc).subspan(std::min(argc, 1))) {
        const std::size_t nameEnd = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
        const bool assignment = !word.starts_with('-') && nameEnd < word.size() && word[nameEnd] == '=';
        if (assignment && words.size() >= 2 && words[words.size() - 2] == "--set")
            words.emplace_back("--set");
        words.emplace_back(word);
    }
    return {words.rbegin(), words.rend()};
}

} // namespace

std::optional<Invocation> parseCommandLine(int argc, char** argv) {
    CLI::App root("Step through GPU sorting algorithms. Without a subcommand, it opens the window.", "sortscope");
    root.set_version_flag("--version", "sortscope " SORTSCOPE_VERSION);
    root.require_subcommand(0, 1);
    root.get_formatter()->column_width(36);
    std::map<const CLI::App*, const Command*> commandOf;
    for (const Command& command : commands())
        commandOf[declare(root, command)] = &command;

    const bool passesArguments = argc > 1 && std::ranges::any_of(commands(), [&](const Command& command) {
                                     return command.passesArguments && command.name == argv[1];
                                 });
    char** const ownEnd = passesArguments ? std::find(argv, argv + argc, std::string_view("--")) : argv + argc;
    try {
        root.parse(reversedWords(static_cast<int>(ownEnd - argv), argv));
    } catch (const CLI::Success& request) {
        root.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + " (see --help)");
    }

    const CLI::App* chosen = &root;
    while (!chosen->get_subcommands().empty())
        chosen = chosen->get_subcommands().front();
    // What stands before a subcommand belongs to the window, and would be dropped unseen.
    if (chosen != &root && !root.parse_order().empty()) {
        const std::string name = root.parse_order().front()->get_name();
        throw InputError(name + " must come after the subcommand \"" + chosen->get_name() + '"');
    }
    Invocation invocation = invocationOf(*commandOf.at(chosen), *chosen);
    invocation.arguments.add("--", {std::min(ownEnd + 1, argv + argc), argv + argc}, "");
    if (const std::string& file = invocation.arguments.text("FILE");
        chosen == &root && !file.empty() && file != "-" &&
        !QFile::exists(QString::fromStdString(file.starts_with(':') ? "./" + file : file)))
        throw InputError(fmt::format("there is no subcommand or file \"{}\" (see --help)", file));
    return invocation;
}

} // namespace sortscope
