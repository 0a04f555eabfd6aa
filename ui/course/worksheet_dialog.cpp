#include "ui/course/worksheet_dialog.h"

#include "ui/chrome/widgets.h"
#include "ui/course/worksheet_file.h"
#include "ui/dialogs/scene_preview.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QSpinBox>

#include <algorithm>

namespace sortscope {

WorksheetDialog::WorksheetDialog(QWidget* parent, Workspace& workspace) : QDialog(parent), workspace_(workspace) {
    setWindowTitle("Worksheets");
    preview_ = named(new ScenePreview, "preview");
    preview_->setMinimumSize(212, 300);
    row(this, {makeForm(), preview_}, dialogMargins, 20)->setStretchFactor(preview_, 1);
    resizeOnScreen(*this, {844, 636});
    connect(&workspace.session, &Session::opened, this, [this] {
        if (isVisible())
            followWindow();
    });
}

QWidget* WorksheetDialog::makeForm() {
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins({});
    const auto addNumber = [&](const QString& label, const char* name, int least, int most) {
        auto* box = named(new QSpinBox, name);
        box->setRange(least, most);
        connect(box, &QSpinBox::valueChanged, this, &WorksheetDialog::refresh);
        form->addRow(label, box);
        return box;
    };
    title_ = new QLineEdit;
    connect(title_, &QLineEdit::textChanged, this, &WorksheetDialog::refresh);
    form->addRow("&Title", title_);
    variants_ = addNumber("&Variants", "variants", 1, WorksheetRequest::maxVariants);
    keys_ = addNumber("&Keys", "keys", WorksheetRequest::minKeys, maxQuizCells);
    seed_ = addNumber("S&eed", "seed", 1, 999'999'999);
    const auto addChoices = [&](const QString& label, const char* name, const QString& noneChosen,
                                const auto& entries) {
        auto* menu = named(new QMenu(this), name);
        for (const auto& entry : entries) {
            QAction* action = menu->addAction(qs(entry.title));
            action->setCheckable(true);
            action->setObjectName(qs(entry.name) + "OnSheet");
        }
        QToolButton* button = menuButton(noneChosen, menu, "picker");
        connect(menu, &QMenu::triggered, this, [this, menu, button, noneChosen] {
            const auto chosen = std::ranges::count_if(menu->actions(), &QAction::isChecked);
            button->setText(chosen == 0 ? noneChosen : QString("%1 chosen").arg(chosen));
            refresh();
        });
        form->addRow(label, button);
        return menu;
    };
    others_ = addChoices("&More algorithms", "others", "None", algorithms());
    kinds_ = addChoices("&Questions", "kinds", "All that suit", questionKinds);
    ownKeys_ = new QCheckBox("Use the &window's keys, shuffled for each variant");
    showKey_ = new QCheckBox("Preview the &answer key");
    for (QCheckBox* box : {ownKeys_, showKey_}) {
        connect(box, &QCheckBox::toggled, this, &WorksheetDialog::refresh);
        form->addRow(box);
    }
    connect(ownKeys_, &QCheckBox::toggled, keys_, &QWidget::setDisabled);

    error_ = named(paragraph({}, "error"), "error");
    saveButton_ = pushButton("&Save\u2026", "save", [this] { chooseFile(); });
    saveButton_->setDefault(true);
    setRole(saveButton_, "primary");
    QWidget* buttons = rowWidget({nullptr, pushButton("Close", "close", [this] { close(); }), saveButton_});
    auto* hint =
        paragraph("The sheets take their first algorithm, direction and settings from the window. They are saved as "
                  "PDF, LaTeX or Markdown, with the answer key in a second file.",
                  "hint");
    QWidget* side = columnWidget({fields, hint, error_, nullptr, buttons}, {}, 12);
    side->setFixedWidth(360);
    return side;
}

void WorksheetDialog::showEvent(QShowEvent* event) {
    followWindow();
    QDialog::showEvent(event);
}

void WorksheetDialog::followWindow() {
    const Outline& outline = *workspace_.session.outline();
    title_->setPlaceholderText(qs(outline.program ? algorithmOf(outline).title : outline.title));
    if (std::exchange(algorithm_, outline.spec.algorithm) != outline.spec.algorithm) {
        const QSignalBlocker quiet(keys_);
        keys_->setValue(static_cast<int>(defaultWorksheetKeys(outline.spec)));
    }
    refresh();
}

WorksheetRequest WorksheetDialog::request() const {
    WorksheetRequest request{.spec = workspace_.session.outline()->spec,
                             .n = static_cast<u32>(keys_->value()),
                             .seed = static_cast<u64>(seed_->value()),
                             .variants = static_cast<u32>(variants_->value()),
                             .title = title_->text().trimmed().toStdString()};
    if (!ownKeys_->isChecked())
        request.spec.data = nullptr;
    for (qsizetype index = 0; const AlgorithmInfo& algorithm : algorithms()) {
        if (others_->actions().at(index++)->isChecked() && algorithm.name != request.spec.algorithm)
            request.others.push_back({.algorithm = algorithm.name});
    }
    for (qsizetype index = 0; const QuestionInfo& info : questionKinds) {
        if (kinds_->actions().at(index++)->isChecked())
            request.kinds.push_back(info.kind);
    }
    return request;
}

void WorksheetDialog::refresh() {
    WorksheetRequest first = request();
    first.variants = 1;
    workspace_.jobs.run(
        "Drawing the preview", this,
        [this, first, edition = showKey_->isChecked() ? Edition::AnswerKey : Edition::Questions](
            const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
            std::optional<Scene> page;
            QString error;
            try {
                page = worksheetPages(layOutWorksheet(makeWorksheet(first, backend, progress), edition)).front();
            } catch (const InputError& refusal) {
                error = capitalised(refusal.what()) + '.';
            }
            return [this, page, error] {
                preview_->setScene(page.value_or(Scene()));
                error_->setText(error);
                saveButton_->setEnabled(page.has_value());
            };
        },
        "the worksheet's preview");
}

void WorksheetDialog::chooseFile() {
    QString filter;
    QString path = QFileDialog::getSaveFileName(this, "Save the worksheets", qs(algorithm_) + "-worksheet.pdf",
                                                "PDF (*.pdf);;LaTeX (*.tex);;Markdown (*.md)", &filter);
    if (path.isEmpty())
        return;
    // The file dialog has asked only about the very name that was typed.
    QStringList unasked;
    if (QFileInfo(path).suffix().isEmpty())
        unasked.push_back(path += filter.section('*', 1).chopped(1));
    unasked.push_back(answerKeyPath(path));
    for (const QString& other : unasked) {
        QMessageBox question(QMessageBox::Warning, windowTitle(), QFileInfo(other).fileName() + " exists. Replace it?",
                             QMessageBox::Yes | QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        if (QFileInfo::exists(other) && question.exec() != QMessageBox::Yes)
            return;
    }
    save(path);
}

void WorksheetDialog::save(const QString& path) {
    workspace_.jobs.run(
        "Writing the worksheets", this,
        [this, request = request(), path](const std::shared_ptr<Backend>& backend,
                                          const Progress& progress) -> Worker::Reply {
            saveWorksheet(makeWorksheet(request, backend, progress), path, answerKeyPath(path), progress);
            return [this, path] {
                workspace_.notify(QString("Saved %1 and %2").arg(path, QFileInfo(answerKeyPath(path)).fileName()));
                close();
            };
        },
        path);
}

} // namespace sortscope
