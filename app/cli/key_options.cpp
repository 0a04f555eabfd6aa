#include "app/cli/key_options.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace sortscope {

std::vector<Option> keyOptions() {
    return {{"--keys", "ARRAY", "The program's array that the keys start in, or `none`"},
            {"--key-type", "TYPE", "Their type, such as uint32"},
            {"--key-offset", "BYTES", "Where the key lies in a struct"},
            {"--sort", "K", "Which of the program's sorts to show, from 1"},
            {.names = "--rename", .value = "ARRAY=NAME", .help = "Show an array under another name", .repeats = true}};
}

KeyChoice readKeyChoice(const Arguments& arguments, KeyChoice choice) {
    if (arguments.has("--keys")) {
        // What was said of another array does not hold for this one.
        choice = {.names = std::move(choice.names)};
        choice.hasNoKeys = arguments.text("--keys") == "none";
        choice.array = choice.hasNoKeys ? "" : arguments.text("--keys");
    }
    if (arguments.has("--key-type"))
        choice.type = parseKeyType(arguments.text("--key-type"));
    if (arguments.has("--key-offset"))
        choice.offset = static_cast<u32>(arguments.number("--key-offset", 0, 1 << 16));
    if (arguments.has("--sort"))
        choice.sort = static_cast<u32>(arguments.number("--sort", 1, none));
    for (const std::string& pair : arguments.all("--rename")) {
        const std::size_t sign = pair.find('=');
        if (sign == std::string::npos || sign + 1 == pair.size())
            throw InputError("--rename takes ARRAY=NAME, not " + quoteToken(pair));
        choice.names[pair.substr(0, sign)] = pair.substr(sign + 1);
    }
    return choice;
}

} // namespace sortscope
