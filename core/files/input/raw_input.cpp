#include "core/files/input/raw_input.h"

#include "core/base/input_files.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QResource>
#include <QStringDecoder>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace sortscope {

RawInput RawInput::file(const std::string& path) {
    const bool piped = path == "-";
    // To Qt, a leading colon means a file inside the program.
    const auto file = std::make_shared<QFile>(QString::fromStdString(path.starts_with(':') ? "./" + path : path));
    const auto failure = [&] {
        return InputError(fmt::format("cannot read {}: {}", path, file->errorString().toStdString()));
    };
    if (!(piped ? file->open(fileno(stdin), QIODevice::ReadOnly) : file->open(QIODevice::ReadOnly)))
        throw failure();
    rememberInputFile(path);

    RawInput source;
    source.name_ = piped ? "standard input" : QFileInfo(*file).fileName().toStdString();
    // Mapping costs nothing at any size, so a file past a limit is refused at once. A pipe has to be read.
    if (const uchar* mapped = piped ? nullptr : file->map(0, file->size())) {
        source.bytes_ = {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(file->size())};
        source.owner_ = file;
        return source;
    }
    file->unsetError();
    const auto bytes = std::make_shared<const QByteArray>(file->readAll());
    if (file->error() != QFileDevice::NoError)
        throw failure();
    source.bytes_ = {bytes->constData(), static_cast<std::size_t>(bytes->size())};
    source.owner_ = bytes;
    return source;
}

RawInput RawInput::builtIn(const std::string& path) {
    const QResource resource(QString::fromStdString(path));
    return memory(resource.uncompressedData().toStdString(), path.substr(path.rfind('/') + 1));
}

RawInput RawInput::memory(std::string bytes, std::string name) {
    const auto owned = std::make_shared<const std::string>(std::move(bytes));
    RawInput source;
    source.name_ = std::move(name);
    source.bytes_ = *owned;
    source.owner_ = owned;
    return source;
}

std::string RawInput::extension() const {
    return QFileInfo(QString::fromStdString(name_)).suffix().toLower().toStdString();
}

RawInput RawInput::decoded() const {
    const auto view = [](const char* begin, const char* end) { return QByteArrayView(begin, end - begin); };
    const char* const end = bytes_.data() + bytes_.size();
    RawInput text = *this;
    if (bytes_.starts_with("\xEF\xBB\xBF"))
        text.bytes_.remove_prefix(3);
    else if (const auto encoding = QStringConverter::encodingForData(view(bytes_.data(), end)))
        return memory(QString(QStringDecoder(*encoding).decode(view(bytes_.data(), end))).toStdString(), name_);
    if (view(bytes_.data(), end).isValidUtf8())
        return text;
    const char* line = bytes_.data();
    while (view(line, std::find(line, end, '\n')).isValidUtf8())
        line = std::find(line, end, '\n') + 1;
    throw InputError(fmt::format("{}, line {}: this text is not UTF-8; save the file as UTF-8 (in Excel, choose the "
                                 "file type \"CSV UTF-8\")",
                                 name_, lineOf(line)));
}

RawInput RawInput::records(std::string table) const {
    RawInput source = memory(std::move(table), name_);
    source.countsRecords_ = true;
    return source;
}

u32 RawInput::lineOf(const char* place) const {
    u32 line = 1;
    for (const char* at = bytes_.data(); at < place; ++at)
        line += *at == '\r' || (*at == '\n' && (at == bytes_.data() || at[-1] != '\r'));
    return line - countsRecords_;
}

const char* RawInput::lineStart(u32 line) const {
    std::string_view rest = bytes_;
    for (u32 passed = 1 - countsRecords_; passed < line && !rest.empty(); ++passed) {
        rest.remove_prefix(line == none ? rest.size() : std::min(rest.find_first_of("\r\n"), rest.size()));
        rest.remove_prefix(rest.starts_with("\r\n") ? 2 : !rest.empty());
    }
    return rest.data();
}

InputError RawInput::errorAt(const char* place, std::string_view message) const {
    if (countsRecords_)
        return InputError(fmt::format("{}, record {}: {}", name_, lineOf(place), message));
    const std::string_view before(bytes_.data(), place);
    const auto startsCharacter = [](char c) { return (c & 0xC0) != 0x80; };
    const auto column = std::ranges::count_if(before.substr(before.find_last_of("\r\n") + 1), startsCharacter) + 1;
    return InputError(fmt::format("{}, line {}, column {}: {}", name_, lineOf(place), column, message));
}

InputError RawInput::error(std::string_view message) const {
    return InputError(fmt::format("{}: {}", name_, message));
}

std::string_view trimSpaces(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty()) {
        if (blank(text.front()))
            text.remove_prefix(1);
        else if (blank(text.back()))
            text.remove_suffix(1);
        else if (text.starts_with(noBreakSpace))
            text.remove_prefix(noBreakSpace.size());
        else if (text.ends_with(noBreakSpace))
            text.remove_suffix(noBreakSpace.size());
        else
            break;
    }
    return text;
}

bool matches(const QRegularExpression& pattern, std::string_view text) {
    return pattern.match(QString::fromUtf8(text.data(), std::ssize(text))).hasMatch();
}

} // namespace sortscope
