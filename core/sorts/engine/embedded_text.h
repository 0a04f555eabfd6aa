#pragma once

#include <QFile>

#include <stdexcept>

namespace sortscope {

/// A file that the build embedded, by its path from the project's root.
inline QString embeddedText(const QString& path) {
    QFile resource(":/" + path);
    if (!resource.open(QIODevice::ReadOnly | QIODevice::Text))
        throw std::logic_error(path.toStdString() + " is not embedded");
    return QString::fromUtf8(resource.readAll());
}

/// What an algorithm's files are called, without their extension.
inline QString fileStemOf(const std::string& algorithm) {
    return QString::fromStdString(algorithm).replace('-', '_');
}

} // namespace sortscope
