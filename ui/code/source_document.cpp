#include "ui/code/source_document.h"

#include "core/files/output/file.h"
#include "core/recorded/program/sources.h"
#include "ui/scene/text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTextCursor>

#include <algorithm>

namespace sortscope {
namespace {

/// Not mapped, since another editor may cut the file short at any time.
QByteArray readSource(const QString& path) {
    const auto refusal = [&](const QString& reason) { return InputError((path + ": " + reason).toStdString()); };
    QFile file(path);
    if (!QFileInfo(path).isFile())
        throw refusal(QObject::tr("there is no such file"));
    if (!file.open(QIODevice::ReadOnly))
        throw refusal(file.errorString());
    if (static_cast<u64>(file.size()) > mostSourceBytes)
        throw refusal(QObject::tr("a program may have up to 8 MiB of source, and this file has more"));
    QByteArray bytes = file.readAll();
    if (bytes.contains('\0') && !QStringConverter::encodingForData(bytes))
        throw refusal(QObject::tr("this is not source code"));
    return bytes;
}

QByteArray hashOfSource(const QByteArray& bytes) {
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex();
}

/// How many items two sequences have in common at their start, and how many of the rest at their end.
std::pair<qsizetype, qsizetype> commonEnds(const auto& one, const auto& other, auto same) {
    const auto head = std::mismatch(one.begin(), one.end(), other.begin(), other.end(), same).first - one.begin();
    return {head, std::mismatch(one.rbegin(), one.rend() - head, other.rbegin(), other.rend() - head, same).first -
                      one.rbegin()};
}

} // namespace

SourceDocument::SourceDocument(const QString& path) : name_(path), path_(path) {
    setUp(decode(readSource(path)));
}

SourceDocument::SourceDocument(QString name, const QString& text) : name_(std::move(name)) {
    setUp(text);
}

void SourceDocument::setUp(const QString& text) {
    setPlainText(text);
    setModified(false);
    connect(this, &QTextDocument::contentsChanged, this, [this] { reportedText_.reset(); });
}

QString SourceDocument::text() const {
    // toPlainText() would change no-break spaces.
    return toRawText().replace(QChar::ParagraphSeparator, u'\n');
}

std::string SourceDocument::bytes() const {
    const QStringList lines = text().split(u'\n');
    const auto [head, tail] =
        commonEnds(lines, diskLines_, [](const QString& line, const auto& old) { return line == old.first; });
    const QString usualEnd = diskLines_.size() > 1 ? diskLines_.front().second : QStringLiteral("\n");
    QString whole;
    for (qsizetype line = 0; line + 1 < lines.size(); ++line) {
        const qsizetype fromEnd = lines.size() - line;
        const QString oldEnd = line < head       ? diskLines_[line].second
                               : fromEnd <= tail ? diskLines_[diskLines_.size() - fromEnd].second
                                                 : QString();
        whole += lines[line] + (oldEnd.isEmpty() ? usualEnd : oldEnd);
    }
    whole = (hasByteOrderMark_ ? QString(QChar::ByteOrderMark) : QString()) + whole + lines.back();
    return QByteArray(QStringEncoder(encoding_)(whole)).toStdString();
}

bool SourceDocument::holds(const std::string& text) const {
    if (!reportedText_)
        reportedText_ = qs(sourceText(bytes())).toStdString();
    return *reportedText_ == text;
}

void SourceDocument::replaceText(const QString& text) {
    const QString old = this->text();
    if (old == text)
        return;
    const auto [head, tail] = commonEnds(old, text, std::equal_to());
    emit replacing();
    QTextCursor edit(this);
    edit.setPosition(static_cast<int>(head));
    edit.setPosition(static_cast<int>(old.size() - tail), QTextCursor::KeepAnchor);
    edit.beginEditBlock();
    edit.insertText(text.mid(head, text.size() - head - tail));
    edit.endEditBlock();
    emit replaced();
}

bool SourceDocument::followDisk() {
    try {
        const QByteArray found = readSource(path_);
        const bool differs = hashOfSource(found) != diskHash_;
        setConflict(differs && isModified() && found.toStdString() != bytes());
        if (!differs || hasConflict_)
            return false;
        reload();
        return true;
    } catch (const InputError&) {
        // An editor may be replacing it just now. The text here is then all that there is.
        setConflict(isModified() && QFileInfo::exists(path_));
        return false;
    }
}

void SourceDocument::reload() {
    replaceText(decode(readSource(path_)));
    setModified(false);
    setConflict(false);
}

void SourceDocument::restore(const QString& text, const QByteArray& diskHash) {
    replaceText(text);
    diskHash_ = diskHash;
    setModified(path_.isEmpty() || isModified());
    followDisk();
}

void SourceDocument::saveAs(const QString& path, bool renames) {
    const QString whole = text();
    const auto foreign = std::ranges::find_if(whole, [](QChar letter) { return letter.unicode() > 0xFF; });
    if (encoding_ == QStringConverter::Latin1 && foreign != whole.end())
        throw InputError(tr("%1 is not in UTF-8, so it cannot hold the character %2 on line %3. It was not saved")
                             .arg(title(), *foreign, QString::number(std::count(whole.begin(), foreign, u'\n') + 1))
                             .toStdString());
    const std::string written = bytes();
    writeFile(path.toStdString(), written, Replacing::EvenAnInput);
    decode(QByteArray::fromStdString(written));
    path_ = path;
    name_ = renames ? path : name_;
    hasConflict_ = false;
    setModified(false);
    emit fileChanged();
}

QString SourceDocument::decode(const QByteArray& bytes) {
    const auto marked = QStringConverter::encodingForData(bytes);
    hasByteOrderMark_ = marked.has_value();
    encoding_ = marked.value_or(QStringConverter::Utf8);
    QString text = QStringDecoder(encoding_)(bytes);
    // Latin-1 gives back any bytes as they were, whatever encoding they are really in.
    if (encoding_ == QStringConverter::Utf8 && !bytes.isValidUtf8()) {
        encoding_ = QStringConverter::Latin1;
        hasByteOrderMark_ = false;
        text = QString::fromLatin1(bytes);
    }
    diskHash_ = hashOfSource(bytes);
    reportedText_.reset();
    diskLines_.clear();
    static const QRegularExpression lineEnd("\r\n?|[\n\\x{2029}]");
    qsizetype start = 0;
    for (const QRegularExpressionMatch& end : lineEnd.globalMatch(text)) {
        diskLines_.emplace_back(text.mid(start, end.capturedStart() - start), end.captured());
        start = end.capturedEnd();
    }
    diskLines_.emplace_back(text.mid(start), QString());
    return text.replace(lineEnd, "\n");
}

void SourceDocument::setConflict(bool hasConflict) {
    if (std::exchange(hasConflict_, hasConflict) != hasConflict)
        emit fileChanged();
}

} // namespace sortscope
