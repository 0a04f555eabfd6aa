#pragma once

#include "core/files/input/read.h"

#include <QDialog>

class QBoxLayout;
class QButtonGroup;
class QComboBox;
class QFormLayout;
class QTableWidget;

namespace sortscope {

struct ImportQuestion {
    QString sourceName;
    /// Present where a column is to be chosen.
    std::optional<TablePreview> preview;
    ReadOptions tried;
    /// Why the last try failed, or what is in doubt.
    QString problem;
    /// The ways to read it, other than by a column of the preview.
    std::vector<Reading> readings;
};

/// What the data cannot say for itself: which reading is meant, a table's key and label columns, over a preview of its
/// first rows, and the key type and decimal mark.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    ImportDialog(QWidget* parent, ImportQuestion question);

    ReadOptions options() const;

private:
    void addColumnPickers(QFormLayout& form, const TablePreview& preview, const ReadOptions& tried);
    void fillTable(const TablePreview& preview);
    void addReadings(QBoxLayout& layout);
    void markColumns();

    ImportQuestion question_;
    /// A button's id is its reading's index; the one past the last stands for the preview's column.
    QButtonGroup* readings_;
    QTableWidget* table_ = nullptr;
    QComboBox* keys_ = nullptr;
    QComboBox* labels_ = nullptr;
    QComboBox* type_ = nullptr;
    QComboBox* decimalMark_ = nullptr;
};

} // namespace sortscope
