#include "core/input/source.h"

#include "core/base/input_files.h"

#include <QFile>
#include <QFileInfo>
#include <QStringDecoder>

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace sortscope {

Source Source::file(const std::string& path) {
    const bool piped = path == "-";
    const auto file = std::make_shared<QFile>(QString::fromStdString(path));
    const auto failure = [&] {
        return InputError(fmt::format("cannot read {}: {}", path, file->errorString().toStdString()));
    };
    if (!(piped ? file->open(fileno(stdin), QIODevice::ReadOnly) : file->open(QIODevice::ReadOnly)))
        throw failure();
    rememberInputFile(path);

    Source source;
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

Source Source::memory(std::string bytes, std::string name) {
    const auto owned = std::make_shared<const std::string>(std::move(bytes));
    Source source;
    source.name_ = std::move(name);
    source.bytes_ = *owned;
    source.owner_ = owned;
    return source;
}

std::string Source::extension() const {
    return QFileInfo(QString::fromStdString(name_)).suffix().toLower().toStdString();
}

Source Source::decoded() const {
    const QByteArrayView view(bytes_.data(), static_cast<qsizetype>(bytes_.size()));
    const auto encoding = QStringConverter::encodingForData(view);
    if (!encoding)
        return *this;
    return memory(QString(QStringDecoder(*encoding).decode(view)).toStdString(), name_);
}

InputError Source::errorAt(const char* place, std::string_view message) const {
    std::size_t line = 1;
    std::size_t column = 1;
    char previous = 0;
    for (const char c : bytes_.substr(0, place - bytes_.data())) {
        if (c == '\r' || c == '\n') {
            line += c == '\r' || previous != '\r';
            column = 1;
        } else {
            const bool continuesCharacter = (c & 0xC0) == 0x80;
            column += !continuesCharacter;
        }
        previous = c;
    }
    return InputError(fmt::format("{}, line {}, column {}: {}", name_, line, column, message));
}

InputError Source::error(std::string_view message) const {
    return InputError(fmt::format("{}: {}", name_, message));
}

std::string quoteToken(std::string_view token) {
    constexpr std::size_t mostBytes = 48;
    QString shown = QString::fromStdString(std::string(token.substr(0, mostBytes)));
    const auto invisible = [](QChar c) { return !c.isPrint() && !c.isSurrogate(); };
    std::replace_if(shown.begin(), shown.end(), invisible, QChar(QChar::ReplacementCharacter));
    return fmt::format("\"{}{}\"", shown.toStdString(), token.size() > mostBytes ? "..." : "");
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

} // namespace sortscope
