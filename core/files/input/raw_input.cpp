#include "core/files/input/raw_input.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QResource>
#include <QStringDecoder>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <set>

namespace sortscope {
namespace {

std::mutex inputFilesMutex;
/// Paths, not inodes: a deleted input's inode may be given to an output.
std::set<std::filesystem::path> inputFiles;

void rememberInputFile(const std::string& path) {
    std::error_code isNoFile;
    std::filesystem::path real = std::filesystem::canonical(path, isNoFile);
    const std::scoped_lock lock(inputFilesMutex);
    if (!isNoFile)
        inputFiles.insert(std::move(real));
}

} // namespace

bool isInputFile(const std::string& path) {
    std::error_code missing;
    const auto isSame = [&](const auto& input) { return std::filesystem::equivalent(input, path, missing); };
    const std::scoped_lock lock(inputFilesMutex);
    return std::filesystem::is_regular_file(path, missing) && std::ranges::any_of(inputFiles, isSame);
}

RawInput RawInput::file(const std::string& path) {
    const bool piped = path == "-";
    // To Qt, a leading colon means a file inside the program.
    const auto file = std::make_shared<QFile>(QString::fromStdString(path.starts_with(':') ? "./" + path : path));
    const auto failure = [&] {
        return InputError(fmt::format("cannot read {}: {}", path, file->errorString().toStdString()));
    };
    if (!(piped ? file->open(fileno(stdin), QIODevice::ReadOnly) : file->open(QIODevice::ReadOnly)))
        throw failure();
    rememberInputFile(piped ? "/dev/stdin" : path);

    const std::string name = piped ? "standard input" : QFileInfo(*file).fileName().toStdString();
    // Mapping costs nothing at any size, so a file past a limit is refused at once. A pipe has to be read.
    if (const uchar* mapped = piped ? nullptr : file->map(0, file->size()))
        return {name, {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(file->size())}, file};
    file->unsetError();
    const auto bytes = std::make_shared<const QByteArray>(file->readAll());
    if (file->error() != QFileDevice::NoError)
        throw failure();
    return {name, {bytes->constData(), static_cast<std::size_t>(bytes->size())}, bytes};
}

RawInput RawInput::builtIn(const std::string& path) {
    const QResource resource(QString::fromStdString(path));
    return memory(resource.uncompressedData().toStdString(), path.substr(path.rfind('/') + 1));
}

RawInput RawInput::memory(std::string bytes, std::string name) {
    const auto owned = std::make_shared<const std::string>(std::move(bytes));
    return {std::move(name), *owned, owned};
}

std::string RawInput::extension() const {
    return QFileInfo(QString::fromStdString(name_)).suffix().toLower().toStdString();
}

RawInput RawInput::decoded() const {
    RawInput text = *this;
    if (bytes_.starts_with("\xEF\xBB\xBF"))
        text.bytes_.remove_prefix(3);
    else if (const auto encoding = QStringConverter::encodingForData(bytes_))
        return memory(QString(QStringDecoder(*encoding).decode(bytes_)).toStdString(), name_);
    if (QByteArrayView(bytes_).isValidUtf8())
        return text;
    std::string_view rest = bytes_;
    while (QByteArrayView(rest.substr(0, rest.find('\n'))).isValidUtf8())
        rest.remove_prefix(rest.find('\n') + 1);
    throw InputError(fmt::format("{}, line {}: this text is not UTF-8; save the file as UTF-8 (in Excel, choose the "
                                 "file type \"CSV UTF-8\")",
                                 name_, lineOf(rest.data())));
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
        rest.remove_prefix(line == none ? rest.size() : lineLength(rest));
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

std::size_t lineLength(std::string_view text) {
    return std::min(text.find_first_of("\r\n"), text.size());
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
    return pattern.match(QString::fromUtf8(text)).hasMatch();
}

QRegularExpressionMatch matchStart(const QRegularExpression& pattern, std::string_view text) {
    return pattern.match(QString::fromLatin1(text.substr(0, 200)));
}

} // namespace sortscope
