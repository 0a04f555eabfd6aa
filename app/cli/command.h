#pragma once

#include "core/base/ints.h"

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sortscope {

enum class ExitStatus : u8 { Done = 0, Difference = 1, BadInput = 2, SystemFailure = 3 };

/// An option as plain data, so that only one file has to compile the parser.
struct Option {
    /// "-o,--output" or "--size"; a name without dashes, such as "DUMP", is positional.
    std::string names;
    /// What the help calls its value: "FILE". An option with neither this nor choices is a flag.
    std::string value;
    std::string help;
    /// If not empty, the only values allowed.
    std::vector<std::string> choices;
    /// Its value when it is not given.
    std::string fallback;
    bool required = false;
    /// It may be given many times; a positional then takes all that is left.
    bool repeats = false;
};

/// What the user gave. An option is asked for by the last of its names: "--output", "DUMP".
class Arguments {
public:
    void add(const std::string& name, std::vector<std::string> given, std::string fallback);

    bool has(std::string_view name) const { return !all(name).empty(); }
    const std::vector<std::string>& all(std::string_view name) const;
    /// The value given, or else the fallback.
    const std::string& text(std::string_view name) const;
    /// The same as a whole number. Throws InputError if it is none, or out of range.
    u64 number(std::string_view name, u64 least = 0, u64 most = ~u64{0}) const;

private:
    struct Entry {
        std::vector<std::string> given;
        std::string fallback;
    };

    const Entry& entry(std::string_view name) const;

    std::map<std::string, Entry, std::less<>> entries_;
};

/// A whole number as 1000, 1e6 or 2^20. Throws InputError, saying that it is the value of `what`.
u64 parseCount(std::string_view text, std::string_view what, u64 least = 0, u64 most = ~u64{0});

/// The part of Qt that is started before a command runs.
enum class Needs : u8 {
    Nothing,
    /// A QApplication without a display, for fonts and painting.
    Painting,
    /// A QApplication on the user's display.
    Display,
};

struct Command {
    /// "trace", or "network verify" for one inside a group. The window's is empty.
    std::string name;
    std::string help;
    /// Whether it also has the RUN options: see readRunRequest().
    bool takesRun = false;
    Needs needs = Needs::Nothing;
    std::vector<Option> options;
    /// May throw: main prints the message and picks the exit status.
    std::function<ExitStatus(const Arguments&)> run;
    /// A flag with which it needs a display after all.
    std::string displayOption;
    /// What follows "--" is for another program: the option "--" has it.
    bool passesArguments = false;
};

/// Each command's file calls this once: `const bool sortAdded = addCommand({...});`.
bool addCommand(Command command);

const std::vector<Command>& commands();

/// Prints a message to standard error, after the program's name.
void tell(std::string_view message);

} // namespace sortscope
