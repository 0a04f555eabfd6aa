#pragma once

#include "ui/code/marked_editor.h"

namespace sortscope {

/// Below an editor: a line of the marked finding that is out of view, so that both its lines can be seen at once.
class FarLine : public QWidget {
    Q_OBJECT

public:
    struct Content {
        SourceLine line;
        /// "59", or "tile.cuh:59".
        QString place;
        QString text;
        QString note;

        bool operator==(const Content&) const = default;
    };

    FarLine();

    /// Without content it hides.
    void present(const std::optional<Content>& content);
    void setLook(const Theme& theme, int typeSize);

signals:
    void chosen(sortscope::SourceLine line);

protected:
    void paintEvent(QPaintEvent*) override;
    void mousePressEvent(QMouseEvent*) override { emit chosen(content_.line); }

private:
    Content content_;
    const Theme* theme_ = &theme(ThemeKind::Light);
    int typeSize_ = 12;
};

} // namespace sortscope
