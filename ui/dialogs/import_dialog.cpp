#include "ui/dialogs/import_dialog.h"

#include "ui/chrome/widgets.h"
#include "ui/dialogs/input_dialog.h"
#include "ui/scene/text.h"
#include "ui/scene/theme.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QRadioButton>
#include <QTableWidget>

namespace sortscope {
namespace {

QStringList columnNames(const TablePreview& preview) {
    QStringList names;
    for (const TablePreview::Column& each : preview.columns)
        names << (each.name.empty() ? QObject::tr("Column %1").arg(names.size() + 1) : qs(each.name));
    return names;
}

class ImportDialog : public QDialog {
public:
    ImportDialog(QWidget* parent, ImportQuestion question)
        : QDialog(parent), question_(std::move(question)), readings_(new QButtonGroup(this)) {
        const auto& [sourceName, preview, tried, problem, readings] = question_;
        setWindowTitle(preview ? tr("Choose the column to sort") : tr("How to read this"));
        setMinimumWidth(520);
        QBoxLayout* layout = column(this, {paragraph(sourceName, "heading")}, dialogMargins, 12);
        auto* form = new QFormLayout;
        if (preview) {
            resizeOnScreen(*this, {680, 560});
            fillTable(*preview);
            layout->addWidget(table_);
            addColumnPickers(*form, *preview, tried);
        }
        if (!readings.empty())
            addReadings(*layout);
        if (preview || readings.empty()) {
            type_ = keyTypeBox(tried.type, true);
            decimalMark_ = new QComboBox;
            decimalMark_->addItems({tr("As the numbers show"), tr("Point: 1,234.5"), tr("Comma: 1.234,5")});
            decimalMark_->setCurrentIndex(!tried.decimalMark ? 0 : tried.decimalMark == '.' ? 1 : 2);
            form->addRow(tr("Key &type"), type_);
            form->addRow(tr("&Decimal mark"), decimalMark_);
        }
        layout->addLayout(form);
        if (readings.empty() && !problem.isEmpty())
            layout->addWidget(paragraph(problem, "error"));
        layout->addWidget(dialogButtons(this, !readings.empty() ? tr("Use this reading")
                                              : preview         ? tr("Sort this column")
                                                                : tr("Read again")));
        if (readings.empty())
            (preview ? keys_ : type_)->setFocus();
        else
            readings_->checkedButton()->setFocus();
    }

    ReadOptions options() const {
        ReadOptions options = question_.tried;
        if (type_) {
            const int mark = decimalMark_->currentIndex();
            options.type = chosenKeyType(*type_);
            options.decimalMark = mark == 0 ? std::nullopt : std::optional(mark == 1 ? '.' : ',');
        }
        if (const int id = readings_->checkedId(); id >= 0 && id < std::ssize(question_.readings)) {
            options.set(question_.readings[id].option, question_.readings[id].value);
        } else if (keys_) {
            options.column = std::to_string(keys_->currentIndex() + 1);
            options.labelColumn = labels_->currentIndex() > 0 ? std::to_string(labels_->currentIndex()) : "";
        }
        return options;
    }

private:
    void addColumnPickers(QFormLayout& form, const TablePreview& preview, const ReadOptions& tried) {
        keys_ = named(new QComboBox, "keyColumn");
        keys_->addItems(columnNames(preview));
        labels_ = named(new QComboBox, "labelColumn");
        labels_->addItems(QStringList{tr("None")} + columnNames(preview));
        form.addRow(tr("&Keys"), keys_);
        form.addRow(tr("&Labels for the keys"), labels_);

        using Kind = TablePreview::Column::Kind;
        const auto firstOf = [&](std::initializer_list<Kind> kinds) {
            for (const Kind kind : kinds) {
                const auto found = std::ranges::find(preview.columns, kind, &TablePreview::Column::kind);
                if (found != preview.columns.end())
                    return static_cast<int>(found - preview.columns.begin());
            }
            return -1;
        };
        const int likely = std::max(0, firstOf({Kind::Numbers, Kind::Text, Kind::Ids}));
        const int names = firstOf({Kind::Text, Kind::RowNames});
        keys_->setCurrentIndex(tried.column.empty() ? likely : qs(tried.column).toInt() - 1);
        labels_->setCurrentIndex(tried.column.empty() && names != likely ? names + 1 : qs(tried.labelColumn).toInt());

        connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, keys_, &QComboBox::setCurrentIndex);
        connect(table_, &QTableWidget::cellClicked, keys_, [this](int, int cell) { keys_->setCurrentIndex(cell); });
        for (QComboBox* box : {keys_, labels_})
            connect(box, &QComboBox::currentIndexChanged, this, &ImportDialog::markColumns);
        markColumns();
    }

    void fillTable(const TablePreview& preview) {
        table_ = new QTableWidget(static_cast<int>(preview.rows.size()), static_cast<int>(preview.columns.size()));
        table_->setAccessibleName(tr("The first rows"));
        table_->setHorizontalHeaderLabels(columnNames(preview));
        table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        table_->setSelectionMode(QAbstractItemView::NoSelection);
        table_->setFocusPolicy(Qt::NoFocus);
        table_->verticalHeader()->hide();
        table_->verticalHeader()->setDefaultSectionSize(25);
        table_->horizontalHeader()->setMinimumSectionSize(110);
        table_->horizontalHeader()->setMaximumSectionSize(260);
        for (int line = 0; line < table_->rowCount(); ++line) {
            for (int cell = 0; cell < table_->columnCount(); ++cell) {
                auto* item = new QTableWidgetItem(qs(preview.rows[line][cell]));
                item->setTextAlignment(Qt::AlignVCenter |
                                       (preview.columns[cell].numeric() ? Qt::AlignRight : Qt::AlignLeft));
                table_->setItem(line, cell, item);
            }
        }
        table_->resizeColumnsToContents();
    }

    void addReadings(QBoxLayout& layout) {
        layout.addWidget(paragraph(question_.problem));
        const auto add = [&](const QString& text, int id) {
            auto* button =
                new QRadioButton(withoutMnemonics(capitalised(fontMetrics().elidedText(text, Qt::ElideRight, 600))));
            button->setChecked(readings_->buttons().isEmpty());
            readings_->addButton(button, id);
            layout.addWidget(button);
            if (keys_ && id == std::ssize(question_.readings))
                connect(keys_, &QComboBox::currentIndexChanged, button, &QRadioButton::click);
        };
        if (keys_)
            add(tr("The column that is marked above"), static_cast<int>(question_.readings.size()));
        int id = 0;
        for (const Reading& reading : question_.readings)
            add(qs(reading.words) + ":   " + qs(reading.firstKeys), id++);
    }

    void markColumns() {
        for (int cell = 0; cell < table_->columnCount(); ++cell) {
            const bool isKey = cell == keys_->currentIndex();
            const bool used = isKey || cell == labels_->currentIndex() - 1;
            for (int line = 0; line < table_->rowCount(); ++line) {
                QTableWidgetItem* item = table_->item(line, cell);
                item->setFont(sceneFont(isKey ? Face::Bold : Face::Regular, 13));
                item->setForeground(palette().color(used ? QPalette::Text : QPalette::PlaceholderText));
                item->setBackground(mix(palette().base().color(), palette().highlight().color(), isKey ? 0.14 : 0));
            }
        }
        table_->scrollTo(table_->model()->index(0, keys_->currentIndex()));
    }

    ImportQuestion question_;
    /// A button's id is its reading's index; the one past the last stands for the preview's column.
    QButtonGroup* readings_;
    QTableWidget* table_ = nullptr;
    QComboBox* keys_ = nullptr;
    QComboBox* labels_ = nullptr;
    QComboBox* type_ = nullptr;
    QComboBox* decimalMark_ = nullptr;
};

} // namespace

std::optional<ReadOptions> askHowToRead(QWidget* parent, const ImportQuestion& question) {
    ImportDialog dialog(parent, question);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.options()) : std::nullopt;
}

} // namespace sortscope
