#include "ui/code/drafts.h"

#include "core/files/output/file.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace sortscope {
namespace {

constexpr int draftPauseMs = 250;

std::unique_ptr<SourceDocument> documentOfDraft(const QJsonObject& file) {
    const QString text = file["text"].toString();
    std::unique_ptr<SourceDocument> document;
    try {
        document = std::make_unique<SourceDocument>(file["path"].toString());
    } catch (const InputError&) {
        document = std::make_unique<SourceDocument>(file["name"].toString(), text);
    }
    if (file["edited"].toBool())
        document->restore(text, file["disk"].toString().toLatin1());
    return document;
}

} // namespace

Drafts::Drafts(OpenProgram& program, QString folder) : program_(program), folder_(std::move(folder)) {
    if (folder_.isEmpty())
        return;
    path_ = folder_ + "/code-" + QUuid::createUuid().toString(QUuid::Id128) + ".json";
    worker_.emplace();
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Drafts::mirror);
    connect(&program, &OpenProgram::edited, this, [this] {
        if (!pause_.isActive())
            pause_.start(draftPauseMs);
    });
}

bool Drafts::restore() {
    if (!worker_ || program_.hasEdits())
        return false;
    for (const QFileInfo& found : QDir(folder_).entryInfoList({"code-*.json"}, QDir::Files, QDir::Time)) {
        QLockFile lock(found.filePath() + ".lock");
        // A window stays open for hours, so only its death makes its lock stale.
        lock.setStaleLockTime(0);
        QFile file(found.filePath());
        if (!lock.tryLock() || !file.open(QIODevice::ReadOnly))
            continue;
        const QJsonArray files = QJsonDocument::fromJson(file.readAll()).array();
        if (files.empty() || (program_.isOpen() && files[0]["name"] != program_.documents().front()->name()))
            continue;
        SourceDocuments documents;
        for (const auto& each : files)
            documents.push_back(documentOfDraft(each.toObject()));
        program_.open(std::move(documents));
        mirror();
        // Only once this window's own copy is written.
        worker_->post([own = path_, old = found.filePath(), kept = program_.hasEdits()](const Progress&) {
            if (!kept || QFile::exists(own))
                QFile::remove(old);
            return Worker::Reply();
        });
        return program_.hasEdits();
    }
    return false;
}

void Drafts::finish() {
    pause_.stop();
    worker_.reset();
    if (lock_)
        QFile::remove(path_);
    lock_.reset();
}

void Drafts::mirror() {
    if (!worker_ || (!lock_ && !program_.hasEdits()))
        return;
    if (!lock_) {
        QDir().mkpath(folder_);
        lock_.emplace(path_ + ".lock").tryLock();
    }
    QJsonArray files;
    for (const auto& document : program_.documents())
        files << QJsonObject{{"name", document->name()},
                             {"path", document->path()},
                             {"text", document->text()},
                             {"edited", document->isModified()},
                             {"disk", QString::fromLatin1(document->diskHash())}};
    worker_->post(
        [path = path_, files, keeps = program_.hasEdits()](const Progress&) {
            if (keeps)
                writeFile(path.toStdString(), QJsonDocument(files).toJson().toStdString(), Replacing::EvenAnInput);
            else
                QFile::remove(path);
            return Worker::Reply();
        },
        [this](const Failure& failure) {
            if (!std::exchange(hasFailed_, true))
                emit failed(tr("Unsaved code would not survive a crash: %1").arg(failure.message));
        });
}

} // namespace sortscope
