#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <memory>
#include <string>
#include <string_view>

class QRegularExpression;
class QRegularExpressionMatch;

namespace sortscope {

/// The bytes of a file or of typed text, with a name for messages. Copies share the bytes.
class RawInput {
public:
    RawInput() = default;

    /// "-" is standard input. Throws InputError if it cannot be read. The file stays mapped as long as a copy of the
    /// RawInput lives, so keep none while the user may change the file.
    static RawInput file(const std::string& path);
    /// A file inside the program, such as ":/resources/lessons/a.sortscope".
    static RawInput builtIn(const std::string& path);
    /// Typed or pasted text, or any bytes that are already in memory.
    static RawInput memory(std::string bytes, std::string name);

    /// The file's name without its folder.
    const std::string& name() const { return name_; }
    /// What follows the name's last dot, in lower case.
    std::string extension() const;
    std::string_view bytes() const { return bytes_; }

    /// The same text as UTF-8 without a byte order mark. Throws InputError if it is in another encoding.
    RawInput decoded() const;
    /// A table that was made from this source, with a header line. Its messages count records, not lines.
    RawInput records(std::string table) const;

    /// From 1. `place` points into bytes().
    u32 lineOf(const char* place) const;
    /// Where that line starts, or the end of the text.
    const char* lineStart(u32 line) const;

    /// "rain.csv, line 3, column 5: " and the message. `place` points into bytes().
    InputError errorAt(const char* place, std::string_view message) const;
    /// "rain.csv: " and the message.
    InputError error(std::string_view message) const;

private:
    RawInput(std::string name, std::string_view bytes, std::shared_ptr<const void> owner)
        : name_(std::move(name)), bytes_(bytes), owner_(std::move(owner)) {}

    std::string name_;
    std::string_view bytes_;
    std::shared_ptr<const void> owner_;
    bool countsRecords_ = false;
};

/// Whether RawInput::file has read it, under any of its names, so that no output replaces it.
bool isInputFile(const std::string& path);

/// Of the first line, without its end.
std::size_t lineLength(std::string_view text);
/// Without the spaces, tabs, line ends and no-break spaces around it.
std::string_view trimSpaces(std::string_view text);

bool matches(const QRegularExpression& pattern, std::string_view text);
/// On the first 200 bytes. Its lengths count bytes.
QRegularExpressionMatch matchStart(const QRegularExpression& pattern, std::string_view text);

} // namespace sortscope
