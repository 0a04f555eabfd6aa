#include "ui/dialogs/export_dialog.h"

#include "ui/chrome/widgets.h"
#include "ui/dialogs/scene_preview.h"
#include "ui/scene/painter.h"
#include "ui/session/workspace.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QStackedWidget>

namespace sortscope {
namespace {

constexpr int previewDelayMs = 60;
constexpr int longestSide = 16384;

constexpr std::array dataFormats = {std::pair{"Text trace", "txt"}, std::pair{"CSV table", "csv"},
                                    std::pair{"JSON trace", "json"}, std::pair{"Markdown table", "md"},
                                    std::pair{"NumPy array", "npy"}};

QSpinBox* numberField(const QString& name, int least, int most, int value) {
    auto* field = named(new QSpinBox, name, name);
    field->setRange(least, most);
    field->setValue(value);
    return field;
}

QWidget* fieldPair(QWidget* first, const QString& between, QWidget* second) {
    auto* pair = new QWidget;
    QBoxLayout* layout = row(pair, {first, plainLabel(between, "hint"), second});
    layout->setStretch(0, 1);
    layout->setStretch(2, 1);
    pair->setFocusProxy(first);
    return pair;
}

QString withExtension(const QString& path, const QString& extension) {
    const QString old = QFileInfo(path).suffix();
    return (old.isEmpty() ? path + '.' : path.chopped(old.size())) + extension;
}

} // namespace

ExportDialog::ExportDialog(QWidget* parent, Workspace& workspace) : QDialog(parent), workspace_(workspace) {
    setWindowTitle(tr("Export"));
    resizeOnScreen(*this, {1040, 580});
    addFields();
    addPreview();
    auto* fields = new QWidget;
    fields->setLayout(form_);
    fields->setFixedWidth(320);

    path_ = named(new QLineEdit, "path", tr("File"));
    QPushButton* browse = pushButton(tr("&Browse…"), "browse", [this] { this->browse(); });
    status_ = named(paragraph({}, "hint"), "status");
    QDialogButtonBox* buttons = dialogButtons(this, tr("Export"));
    accept_ = buttons->button(QDialogButtonBox::Ok);
    copy_ = buttons->addButton(tr("&Copy the picture"), QDialogButtonBox::ActionRole);

    QBoxLayout* layout = column(this, {}, dialogMargins, 12);
    layout->addLayout(row(nullptr, {fields, previews_}, {}, 20), 1);
    layout->addLayout(row(nullptr, {plainLabel(tr("File")), path_, browse}, {}, 10));
    QBoxLayout* foot = row(nullptr, {status_, buttons}, {}, 20);
    foot->setStretch(0, 1);
    layout->addLayout(foot);

    connect(copy_, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setImage(renderScene(picture_->scene()));
        status_->setText(tr("The picture is on the clipboard."));
    });
    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::formatChosen);
    connect(path_, &QLineEdit::textChanged, this, &ExportDialog::pathEdited);
    for (QComboBox* box : {view_, span_, theme_, cells_})
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
    for (QSpinBox* field : {from_, to_, width_, height_})
        connect(field, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
    for (QCheckBox* box : {steps_, caption_, legend_, handout_})
        connect(box, &QCheckBox::toggled, this, &ExportDialog::refresh);
    connect(seconds_, &QDoubleSpinBox::valueChanged, this, &ExportDialog::refresh);
    previewDelay_.setSingleShot(true);
    connect(&previewDelay_, &QTimer::timeout, this, &ExportDialog::requestPreview);
    connect(&workspace.session, &Session::opened, this, &ExportDialog::refresh);
}

void ExportDialog::addFields() {
    form_ = new QFormLayout;
    form_->setContentsMargins({});
    form_->setVerticalSpacing(9);
    const auto addBox = [this](const QString& label, const char* name, const QStringList& items = {}) {
        auto* box = named(new QComboBox, name);
        box->setMaxVisibleItems(20);
        box->addItems(items);
        form_->addRow(label, box);
        return box;
    };
    const auto addSwitch = [this](const QString& label, const char* name) {
        auto* box = named(new QCheckBox(label), name);
        form_->addRow(QString(), box);
        return box;
    };
    format_ = addBox(tr("&Format"), "format");
    for (const PictureFormatInfo& format : pictureFormats())
        format_->addItem(qs(format.title), qs(format.extension));
    format_->insertSeparator(format_->count());
    for (const auto& [title, extension] : dataFormats)
        format_->addItem(tr(title), QString(extension));
    format_->insertSeparator(format_->count());
    format_->addItem(tr("CUDA program"), QString(ProgramRequest::extension));
    format_->addItem(tr("Lesson"), qs(Lesson::extension));
    view_ = addBox(tr("&View"), "view");
    span_ = addBox(tr("&Passes"), "span", {tr("The one on screen"), tr("All"), tr("A range")});
    from_ = numberField(tr("First pass"), 0, 0, 0);
    to_ = numberField(tr("Last pass"), 0, 0, 0);
    form_->addRow(QString(), range_ = fieldPair(from_, tr("to"), to_));
    steps_ = addSwitch(tr("Every s&tep of each pass"), "steps");
    handout_ = addSwitch(tr("&Handout: many on a sheet"), "handout");
    width_ = numberField(tr("Width"), 1, longestSide, 1920);
    height_ = numberField(tr("Height"), 1, longestSide, 1080);
    form_->addRow(tr("&Size"), size_ = fieldPair(width_, QStringLiteral("×"), height_));
    theme_ = addBox(tr("The&me"), "theme");
    for (const Theme& each : themes())
        theme_->addItem(capitalised(qs(each.name)), static_cast<int>(each.kind));
    caption_ = addSwitch(tr("Title and c&aption"), "caption");
    caption_->setChecked(true);
    legend_ = addSwitch(tr("&Legend"), "legend");
    seconds_ = new QDoubleSpinBox;
    seconds_->setRange(0.1, 10);
    seconds_->setDecimals(1);
    seconds_->setSingleStep(0.5);
    seconds_->setValue(PictureRequest().seconds);
    seconds_->setSuffix(tr(" s each"));
    form_->addRow(tr("Pac&e"), seconds_);
    cells_ = addBox(tr("Cell&s"), "cells", {tr("Keys"), tr("Origins"), tr("Labels")});
}

void ExportDialog::addPreview() {
    picture_ = new ScenePreview;
    text_ = new QPlainTextEdit;
    text_->setAccessibleName(tr("Preview"));
    text_->setReadOnly(true);
    text_->setFocusPolicy(Qt::ClickFocus);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setFont(sceneFont(Face::Mono, 12));
    previews_ = new QStackedWidget;
    previews_->addWidget(picture_);
    previews_->addWidget(text_);
}

void ExportDialog::begin() {
    const Outline& outline = *workspace_.session.outline();
    const Look& look = workspace_.look;
    view_->clear();
    for (const ViewInfo& view : views()) {
        if (viewApplies(view.kind, outline))
            view_->addItem(qs(view.title), static_cast<int>(view.kind));
    }
    view_->setCurrentIndex(std::max(0, view_->findData(static_cast<int>(look->featuredView))));
    theme_->setCurrentIndex(theme_->findData(static_cast<int>(look->theme)));
    legend_->setChecked(look->showLegend);
    for (QSpinBox* field : {from_, to_})
        field->setMaximum(static_cast<int>(workspace_.session.lastPass()));
    if (span() != Span::Range)
        to_->setValue(to_->maximum());
    if (const QFileInfo file(path_->text()); path_->text().isEmpty() || file.completeBaseName() == proposedName_) {
        proposedName_ = outline.program ? QFileInfo(qs(outline.title)).completeBaseName() : qs(outline.spec.algorithm);
        if (const Notebook& notebook = workspace_.notebook; notebook.isLecture())
            proposedName_ = notebook.path().isEmpty() ? tr("lecture") : QFileInfo(notebook.path()).completeBaseName();
        const QDir folder = path_->text().isEmpty() ? QDir::current() : file.dir();
        path_->setText(QDir::toNativeSeparators(folder.filePath(proposedName_ + '.' + extension())));
    }
    offerScenes();
    picture_->setScene({});
    showFields();
    open();
    format_->setFocus();
    refresh();
}

QString ExportDialog::extension() const {
    return format_->currentData().toString();
}

bool ExportDialog::isLessonFormat() const {
    return extension() == qs(Lesson::extension);
}

bool ExportDialog::picksPasses() const {
    return !isLessonFormat() && extension() != ProgramRequest::extension;
}

const PictureFormatInfo* ExportDialog::pictureFormat() const {
    return pictureFormatOf("picture." + extension());
}

ExportDialog::Span ExportDialog::span() const {
    return static_cast<Span>(span_->currentIndex());
}

bool ExportDialog::takesScenes() const {
    return span() == Span::Scenes;
}

Range ExportDialog::passes() const {
    if (takesScenes())
        return {1, static_cast<u32>(workspace_.notebook.lesson().scenes.size()) + 1};
    const u32 here = workspace_.player.cursor().pass;
    if (span() == Span::Range)
        return {static_cast<u32>(from_->value()), static_cast<u32>(to_->value()) + 1};
    return span() == Span::All ? Range{0, workspace_.session.lastPass() + 1} : Range{here, here + 1};
}

QString ExportDialog::path() const {
    QString path = QDir::fromNativeSeparators(path_->text().trimmed());
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    if (QFileInfo(path).suffix().toLower() != extension())
        path += '.' + extension();
    const bool many = passes().size() > 1 || steps_->isChecked();
    if (many && pictureFormat() && !pictureFormat()->holdsMany && !isNumbered(path.toStdString()))
        path.insert(path.size() - extension().size() - 1, "-%03d");
    return QFileInfo(path).absoluteFilePath();
}

ExportRequest ExportDialog::request() const {
    if (pictureFormat() && takesScenes()) {
        const Lesson& lesson = workspace_.notebook.lesson();
        return SlideRequest{pictureRequest(), lesson, {0, passes().size()}, workspace_.jobBudget};
    }
    if (pictureFormat())
        return pictureRequest();
    if (extension() == ProgramRequest::extension)
        return ProgramRequest{path()};
    const u32 lastPass = workspace_.session.outline()->lastPass();
    const TraceFormat format = traceFormatFor(extension().toStdString()).value_or(TraceFormat::Text);
    return DataRequest{path(),
                       {.format = format,
                        .passes = {lesser(passes().begin, lastPass), passes().end},
                        .steps = steps_->isChecked(),
                        .cells = static_cast<TraceCells>(format == TraceFormat::Json ? 0 : cells_->currentIndex())}};
}

PictureRequest ExportDialog::pictureRequest() const {
    const Player& player = workspace_.player;
    PictureRequest request;
    request.path = path();
    request.view = static_cast<ViewKind>(view_->currentData().toInt());
    request.passes = passes();
    request.steps = steps_->isChecked();
    if (span() == Span::Moment && !request.steps) {
        request.cursor = player.cursor();
        request.look.phase = player.isHeld() ? player.playhead().phase : 1;
        request.look.hideFuture = player.hidesFuture();
    }
    request.size = {width_->value(), height_->value()};
    request.range = workspace_.session.zoom();
    request.selected = workspace_.session.selected();
    request.look.theme = static_cast<ThemeKind>(theme_->currentData().toInt());
    request.look.showCaption = caption_->isChecked();
    request.look.showLegend = legend_->isChecked();
    request.look.warpSize = workspace_.look->warpSize;
    request.look.showTuned = workspace_.look->showTuned;
    request.handout = handout_->isChecked() && pictureFormat()->format == PictureFormat::Pdf;
    request.seconds = seconds_->value();
    request.recorded = workspace_.notebook.recorded();
    request.recordedOfRival = workspace_.notebook.recordedOfRival(workspace_.session.shownRuns().back());
    if (const std::optional<u32> run = workspace_.notebook.shownRun())
        request.notes = workspace_.notebook.lesson().notesByPass(*run);
    return request;
}

void ExportDialog::offerScenes() {
    const int place = static_cast<int>(Span::Scenes);
    if (!workspace_.notebook.isLecture() || !pictureFormat()) {
        if (takesScenes())
            span_->setCurrentIndex(static_cast<int>(Span::All));
        span_->removeItem(place);
    } else if (span_->count() == place) {
        span_->addItem(tr("The lesson's scenes"));
        if (pictureFormat()->holdsMany)
            span_->setCurrentIndex(place);
    }
}

void ExportDialog::formatChosen() {
    const bool keepsRange = span() == Span::Range;
    offerScenes();
    const Span many = span_->count() > static_cast<int>(Span::Scenes) ? Span::Scenes : Span::All;
    span_->setCurrentIndex(static_cast<int>(keepsRange                                       ? Span::Range
                                            : !pictureFormat() || pictureFormat()->holdsMany ? many
                                                                                             : Span::Moment));
    if (QFileInfo(path_->text()).suffix().toLower() != extension())
        path_->setText(withExtension(path_->text(), extension()));
    refresh();
}

void ExportDialog::pathEdited() {
    if (const int index = format_->findData(QFileInfo(path_->text()).suffix().toLower()); index >= 0)
        format_->setCurrentIndex(index);
    refresh();
}

void ExportDialog::browse() {
    const QString chosen = QFileDialog::getSaveFileName(this, tr("Export to"), path_->text(),
                                                        format_->currentText() + " (*." + extension() + ')', nullptr,
                                                        QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty())
        path_->setText(QDir::toNativeSeparators(chosen));
}

void ExportDialog::showFields() {
    const PictureFormatInfo* picture = pictureFormat();
    for (QWidget* field : std::initializer_list<QWidget*>{size_, theme_, caption_, legend_})
        form_->setRowVisible(field, picture != nullptr);
    form_->setRowVisible(span_, picksPasses());
    form_->setRowVisible(view_, picture && !takesScenes());
    form_->setRowVisible(steps_, picksPasses() && !takesScenes());
    if (takesScenes())
        steps_->setChecked(false);
    form_->setRowVisible(range_, span() == Span::Range && picksPasses());
    form_->setRowVisible(handout_, picture && picture->format == PictureFormat::Pdf);
    form_->setRowVisible(seconds_, picture && picture->animated);
    form_->setRowVisible(cells_, !picture && picksPasses() && extension() != "json");
    copy_->setVisible(picture != nullptr);
    previews_->setCurrentIndex(picture ? 0 : 1);
}

void ExportDialog::refresh() {
    if (!isVisible())
        return;
    showFields();
    copy_->setEnabled(false);
    dropPreview();
    try {
        if (passes().empty() && picksPasses())
            throw InputError("the last pass comes before the first");
        if (extension() == ProgramRequest::extension && !workspace_.session.outline()->source)
            throw InputError("this run has no source to export");
        if (const ExportRequest wanted = request(); const auto* pictures = std::get_if<PictureRequest>(&wanted)) {
            std::vector<const Outline*> outlines = {workspace_.session.outline().get()};
            if (const auto& rival = workspace_.session.outline(Pane::Rival))
                outlines.push_back(rival.get());
            checkPictureRequest(outlines, *pictures);
        } else if (const auto* slides = std::get_if<SlideRequest>(&wanted)) {
            checkSlideRequest(*slides);
        }
    } catch (const Error& error) {
        showProblem(qs(error.what()));
        return;
    }
    previewDelay_.start(previewDelayMs);
    const QFileInfo file(path());
    if (file.completeBaseName().isEmpty() || !file.dir().exists()) {
        showProblem(file.completeBaseName().isEmpty()
                        ? tr("The file needs a name.")
                        : tr("There is no folder %1").arg(QDir::toNativeSeparators(file.path())));
        return;
    }
    showProblem({});
    status_->setText(isNumbered(path().toStdString()) && picksPasses()
                         ? tr("A numbered file for each %1: %2")
                               .arg(takesScenes() ? tr("scene") : tr("pass or step"), file.fileName())
                         : tr("One file: %1").arg(file.fileName()));
}

void ExportDialog::showProblem(const QString& problem) {
    status_->setText(capitalised(problem));
    setRole(status_, problem.isEmpty() ? "hint" : "error");
    accept_->setEnabled(problem.isEmpty());
}

void ExportDialog::dropPreview() {
    previewDelay_.stop();
    if (previewJob_)
        previewJob_->cancelled = true;
}

void ExportDialog::requestPreview() {
    if (isLessonFormat()) {
        text_->setPlainText(describeLesson(workspace_));
        return;
    }
    const auto show = [this](const ExportPreview& preview) {
        if (const auto* scene = std::get_if<Scene>(&preview)) {
            picture_->setScene(*scene);
            copy_->setEnabled(true);
        } else {
            text_->setPlainText(std::get<QString>(preview));
        }
    };
    previewJob_ = workspace_.session.borrow(
        [show, wanted = request()](Runs runs, const Progress& progress) -> Worker::Reply {
            return [show, preview = previewExport(runs, wanted, progress)] { show(preview); };
        },
        [this](const Failure& failure) { showProblem(failure.message); });
}

bool ExportDialog::mayOverwrite() {
    const std::string name = path().toStdString();
    // How many steps there are is not known yet.
    const Range numbers = steps_->isChecked() ? Range{0, maxSeriesFiles} : passes();
    QStringList existing;
    for (const std::string& file :
         !picksPasses() ? std::vector{name} : planSeries(name, numbers, Leftovers::Remove).paths) {
        if (QFileInfo::exists(qs(file)))
            existing << QFileInfo(qs(file)).fileName();
    }
    if (existing.empty())
        return true;
    QMessageBox question(
        QMessageBox::NoIcon, tr("Export"),
        (existing.size() == 1 ? tr("%1 exists. Replace it?") : tr("%1 and others like it exist. Replace them?"))
            .arg(existing.front()),
        QMessageBox::Yes | QMessageBox::No, this);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

void ExportDialog::accept() {
    if (!mayOverwrite())
        return;
    QDialog::accept();
    if (isLessonFormat())
        emit lessonChosen(path());
    else
        startExport(workspace_, request());
}

void ExportDialog::done(int result) {
    dropPreview();
    QDialog::done(result);
}

} // namespace sortscope
