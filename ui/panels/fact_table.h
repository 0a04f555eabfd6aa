#pragma once

#include <QStringList>
#include <QWidget>

namespace sortscope {

class Look;

/// Rows of a name and its figures, painted in one go: cheap enough to change at every frame, and it never changes the
/// width of the panel around it.
class FactTable : public QWidget {
    Q_OBJECT

public:
    /// The first row is the heading. The figures are aligned right, and `columnWidth` wide.
    FactTable(const Look& look, int columnWidth);

    void setRows(QList<QStringList> rows);
    const QList<QStringList>& rows() const { return rows_; }
    void setTypeSize(int pixels);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const { return typeSize_ * 3 / 2; }

    const Look& look_;
    int columnWidth_;
    int typeSize_ = 13;
    QList<QStringList> rows_;
};

} // namespace sortscope
