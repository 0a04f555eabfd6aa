#pragma once

#include "core/base/error.h"

#include <memory>
#include <string>
#include <string_view>

namespace sortscope {

/// The bytes of a file or of typed text, with a name for messages. Copies share the bytes.
class Source {
public:
    /// "-" is standard input, and ":/..." an embedded file. Throws InputError if it cannot be read.
    static Source file(const std::string& path);
    /// Typed or pasted text, or any bytes that are already in memory.
    static Source memory(std::string bytes, std::string name);

    /// The file's name without its folder.
    const std::string& name() const { return name_; }
    /// What follows the name's last dot, in lower case.
    std::string extension() const;
    std::string_view bytes() const { return bytes_; }

    /// The same text as UTF-8 without a byte order mark.
    Source decoded() const;

    /// "rain.csv, line 3, column 5: " and the message. `place` points into bytes().
    InputError errorAt(const char* place, std::string_view message) const;
    /// "rain.csv: " and the message.
    InputError error(std::string_view message) const;

private:
    std::string name_;
    std::string_view bytes_;
    std::shared_ptr<const void> owner_;
};

/// A user's token in quotes for a message: cut short, with control characters and broken UTF-8 made visible.
std::string quoteToken(std::string_view token);

/// Without the spaces, tabs, line ends and no-break spaces around it.
std::string_view trimSpaces(std::string_view text);

} // namespace sortscope
