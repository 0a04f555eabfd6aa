#pragma once

#include "core/input/read.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QTableWidget;

namespace sortscope {

/// What the data cannot say for itself: a table's key and label columns, over a preview of its first rows, and the key
/// type and decimal mark.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// `problem` is why the last try, with `tried`, failed. It is empty at first.
    ImportDialog(QWidget* parent, const QString& sourceName, const std::optional<TablePreview>& preview,
                 const ReadOptions& tried, const QString& problem);

    ReadOptions options() const;

private:
    void addColumnPickers(QFormLayout& form, const TablePreview& preview, const ReadOptions& tried);
    void fillTable(const TablePreview& preview);
    void markColumns();

    QTableWidget* table_ = nullptr;
    QComboBox* keys_ = nullptr;
    QComboBox* labels_ = nullptr;
    QComboBox* type_;
    QComboBox* decimalMark_;
};

} // namespace sortscope
