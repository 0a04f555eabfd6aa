#include "app/cli/command.h"

#include "core/files/input/number.h"
#include "core/files/input/raw_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace sortscope {
namespace {

std::vector<Command>& addedCommands() {
    static std::vector<Command> added;
    return added;
}

std::optional<u64> wholeNumber(std::string_view text) {
    if (text.starts_with("2^")) {
        const std::optional<u64> power = wholeNumber(text.substr(2));
        return power && *power < 64 ? std::optional(u64{1} << *power) : std::nullopt;
    }
    const std::optional<Number> number = parseNumber(text);
    return number && number->whole && !number->negative ? std::optional(number->magnitude) : std::nullopt;
}

} // namespace

void Arguments::add(const std::string& name, std::vector<std::string> given, std::string fallback) {
    entries_[name] = {std::move(given), std::move(fallback)};
}

const Arguments::Entry& Arguments::entry(std::string_view name) const {
    static const Entry absent;
    const auto found = entries_.find(name);
    return found == entries_.end() ? absent : found->second;
}

const std::vector<std::string>& Arguments::all(std::string_view name) const {
    return entry(name).given;
}

const std::string& Arguments::text(std::string_view name) const {
    return has(name) ? all(name).back() : entry(name).fallback;
}

u64 Arguments::number(std::string_view name, u64 least, u64 most) const {
    return parseCount(text(name), name, least, most);
}

u64 parseCount(std::string_view text, std::string_view what, u64 least, u64 most) {
    const std::optional<u64> count = wholeNumber(text);
    if (count && least <= *count && *count <= most)
        return *count;
    const std::string limit = most == ~u64{0} ? "up" : fmt::format("to {}", most);
    throw InputError(fmt::format("{} takes a whole number from {} {}, not {}", what, least, limit, quoteToken(text)));
}

bool addCommand(Command command) {
    // By name, since files add theirs in no fixed order.
    std::vector<Command>& added = addedCommands();
    const auto place = std::ranges::upper_bound(added, command.name, {}, &Command::name);
    added.insert(place, std::move(command));
    return true;
}

const std::vector<Command>& commands() {
    return addedCommands();
}

void tell(std::string_view message) {
    std::fputs(fmt::format("sortscope: {}\n", message).c_str(), stderr);
}

} // namespace sortscope
