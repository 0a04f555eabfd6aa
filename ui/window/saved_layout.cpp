#include "ui/window/saved_layout.h"

#include <QCryptographicHash>
#include <QSettings>
#include <QSplitter>

namespace sortscope {
namespace {

constexpr auto geometryKey = "layout/window";
constexpr auto layoutChecksumKey = "layout/checksum";

QString layoutKeyOf(const QSplitter& splitter) {
    return "layout/" + splitter.objectName();
}

/// Qt takes whatever these bytes say, even another orientation for a splitter.
QString layoutChecksum(const QSettings& settings, const QList<QSplitter*>& splitters) {
    QByteArray bytes = settings.value(geometryKey).toByteArray();
    for (const QSplitter* splitter : splitters)
        bytes += settings.value(layoutKeyOf(*splitter)).toByteArray();
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex();
}

} // namespace

void saveLayout(QSettings& settings, const QWidget& window, const QList<QSplitter*>& splitters) {
    settings.setValue(geometryKey, window.saveGeometry());
    for (const QSplitter* splitter : splitters)
        settings.setValue(layoutKeyOf(*splitter), splitter->saveState());
    settings.setValue(layoutChecksumKey, layoutChecksum(settings, splitters));
}

bool restoreLayout(const QSettings& settings, QWidget& window, const QList<QSplitter*>& splitters) {
    if (settings.value(layoutChecksumKey).toString() != layoutChecksum(settings, splitters))
        return false;
    window.restoreGeometry(settings.value(geometryKey).toByteArray());
    for (QSplitter* splitter : splitters)
        splitter->restoreState(settings.value(layoutKeyOf(*splitter)).toByteArray());
    return true;
}

} // namespace sortscope
