// A page that steps through our pictures. It draws nothing itself.

#include "core/files/output/escape.h"
#include "ui/export/writers.h"

#include <QFile>

namespace sortscope {

void writeHtml(Storyboard& storyboard, Range pages, OutputFile& file) {
    QFile resource(QStringLiteral(":/resources/export/page.html"));
    if (!resource.open(QIODevice::ReadOnly))
        throw SystemError("this build lacks its HTML template");
    const QStringList page = QString::fromUtf8(resource.readAll()).split(QStringLiteral("<!-- figures -->\n"));
    const Theme& colors = theme(storyboard.request().look.theme);
    file.write(page.front()
                   .arg(qs(escapeXml(storyboard.title())), colors.background.name(), colors.ink.name(),
                        colors.muted.name(), colors.panel.name(), colors.focus.name())
                   .toStdString());
    encodePngs(storyboard, pages, [&](u32 index, const Scene& scene, const QByteArray& png) {
        const std::string heading = escapeXml(scene.title.toStdString());
        file.write("<figure>\n<figcaption><h2>" + heading + "</h2><p>" + escapeXml(scene.caption.toStdString()) +
                   "</p></figcaption>\n");
        file.write("<img alt=\"" + heading + "\" src=\"data:image/png;base64," + png.toBase64().toStdString() +
                   "\">\n");
        if (const QString note = storyboard.note(index); !note.isEmpty()) {
            file.write("<p class=\"note\">");
            for (const QString& line : note.split(u'\n'))
                file.write(escapeXml(line.toStdString()) + '\n');
            file.write("</p>\n");
        }
        file.write("</figure>\n");
    });
    file.write(page.back().toStdString());
}

} // namespace sortscope
