#include "ui/dialogs/input_dialog.h"

#include "core/files/input/read.h"
#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTabWidget>
#include <QToolButton>

namespace sortscope {
namespace {

/// A longer input is not offered for editing as text.
constexpr u32 mostKeysAsText = 2048;

/// Shows what `describe` returns or the InputError that it throws, and allows `accept` only in the first case.
void showVerdict(QLabel& status, QPushButton& accept, const std::function<QString()>& describe) {
    bool good = true;
    try {
        status.setText(describe());
    } catch (const AmbiguousInput& error) {
        status.setText(InputDialog::tr("%1. Put brackets around one list, or paste a table into the window.")
                           .arg(capitalised(qs(error.doubt))));
        good = false;
    } catch (const InputError& error) {
        status.setText(capitalised(qs(error.what())));
        good = false;
    }
    setRole(&status, good ? "hint" : "error");
    accept.setEnabled(good);
}

Dataset oneKeyLike(const Dataset& data, u32 origin, const std::string& text) {
    if (data.words) {
        const std::string form = timeForm(data.text(origin));
        if (form.empty() ? !isWord(text) : timeForm(text) != form)
            throw InputError(form.empty() ? "type a word, starting with a letter" : "use the form " + form);
        return keysOfWords({&text, 1});
    }
    Dataset key = readKeys(RawInput::memory(text, "the key"), {.type = data.type(), .list = true});
    if (key.size() != 1)
        throw InputError("type exactly one number");
    return key;
}

QLabel* statusLine() {
    QLabel* status = named(paragraph(), "status");
    status->setMinimumHeight(36);
    status->setAlignment(Qt::AlignTop);
    return status;
}

} // namespace

QComboBox* keyTypeBox(std::optional<KeyType> chosen, bool offerAutomatic) {
    auto* box = new QComboBox;
    box->setMaxVisibleItems(12);
    if (offerAutomatic)
        box->addItem(InputDialog::tr("The type that fits"));
    for (const KeyType type : keyTypes())
        box->addItem(qs(keyTypeName(type)), static_cast<int>(type));
    if (chosen)
        box->setCurrentText(qs(keyTypeName(*chosen)));
    return box;
}

std::optional<KeyType> chosenKeyType(const QComboBox& box) {
    return box.currentData().isValid() ? std::optional(static_cast<KeyType>(box.currentData().toInt())) : std::nullopt;
}

InputDialog::InputDialog(QWidget* parent, Page page, const Dataset& current, const KeyRecipe& recipe, u32 limit,
                         std::function<void(const Dataset&)> check)
    : QDialog(parent), limit_(limit), check_(std::move(check)), pages_(new QTabWidget), status_(statusLine()) {
    setWindowTitle(tr("Keys to sort"));
    setMinimumWidth(560);
    pages_->addTab(typePage(current), tr("&Type"));
    pages_->addTab(generatePage(recipe), tr("&Generate"));
    pages_->setCurrentIndex(static_cast<int>(page));
    QDialogButtonBox* buttons = dialogButtons(this, tr("Use these keys"));
    accept_ = buttons->button(QDialogButtonBox::Ok);
    column(this, {pages_, status_, buttons}, dialogMargins, 10);

    // Enter accepts, as in a one-line field; Shift+Enter starts a new line.
    filterEvents(text_, this, [this](QObject*, QEvent* event) {
        const bool accepts = event->type() == QEvent::KeyPress &&
                             static_cast<QKeyEvent*>(event)->matches(QKeySequence::InsertParagraphSeparator);
        if (accepts)
            accept_->click();
        return accepts;
    });
    connect(pages_, &QTabWidget::currentChanged, this, &InputDialog::validate);
    connect(text_, &QPlainTextEdit::textChanged, this, &InputDialog::validate);
    connect(count_, &QSpinBox::valueChanged, this, &InputDialog::validate);
    for (QComboBox* box : {typedType_, shape_})
        connect(box, &QComboBox::currentIndexChanged, this, &InputDialog::validate);
    if (page == Page::Type) {
        text_->setFocus();
    } else {
        count_->setFocus();
        count_->selectAll();
    }
    validate();
}

QWidget* InputDialog::typePage(const Dataset& current) {
    QStringList keys;
    for (u32 origin = 0; origin < current.size() && current.size() <= mostKeysAsText; ++origin)
        keys << qs(current.words ? quotedWord(current.text(origin)) : current.text(origin));
    text_ = named(new QPlainTextEdit(keys.join(keys.filter("\"").isEmpty() ? " " : ", ")), "keys", tr("Keys"));
    text_->setPlaceholderText(tr("5 3 8 1   or   [0.5, -2, nan]   or   S O R T"));
    text_->setFont(sceneFont(Face::Mono, 15));
    text_->setTabChangesFocus(true);
    text_->setMinimumHeight(110);
    text_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    text_->selectAll();
    typedType_ = keyTypeBox(std::nullopt, true);
    auto* page = new QWidget;
    auto* form = new QFormLayout;
    form->addRow(tr("Key t&ype"), typedType_);
    QBoxLayout* layout = column(page, {text_}, {0, 12, 0, 0}, 10);
    layout->setStretch(0, 1);
    layout->addLayout(form);
    return page;
}

QWidget* InputDialog::generatePage(const KeyRecipe& recipe) {
    shape_ = named(new QComboBox, "shape");
    shape_->setMaxVisibleItems(20);
    for (const InputShape& shape : inputShapes())
        shape_->addItem(qs(shape.name));
    shape_->setCurrentText(qs(recipe.shape));
    count_ = new QSpinBox;
    count_->setRange(0, maxElements);
    count_->setValue(static_cast<int>(recipe.n));
    generatedType_ = keyTypeBox(recipe.type, false);
    seed_ = new QSpinBox;
    seed_->setRange(0, std::numeric_limits<int>::max());
    seed_->setValue(static_cast<int>(recipe.seed));

    QBoxLayout* sizes = row(nullptr, {}, {}, 0);
    for (const int size : {8, 16, 27, 64, 200, 1 << 12, 1 << 16, 1 << 20, 1 << 24}) {
        auto* button = new QToolButton;
        button->setText(size < 1 << 16 ? grouped(size) : "2^" + QString::number(ceilLog2(size)));
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, count_, [this, size] { count_->setValue(size); });
        sizes->addWidget(button);
    }
    sizes->addStretch();
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(0, 12, 0, 0);
    form->addRow(tr("How &many"), count_);
    form->addRow(QString(), sizes);
    form->addRow(tr("S&hape"), shape_);
    form->addRow(tr("Key t&ype"), generatedType_);
    form->addRow(tr("S&eed"), seed_);
    return page;
}

std::optional<Dataset> InputDialog::typed() const {
    if (pages_->currentIndex() != static_cast<int>(Page::Type))
        return std::nullopt;
    Dataset data = readKeys(RawInput::memory(text_->toPlainText().toStdString(), "the keys"),
                            {.type = chosenKeyType(*typedType_)});
    data.name = counted(data.size(), "typed key").toStdString();
    return data;
}

KeyRecipe InputDialog::recipe() const {
    return {shape_->currentText().toStdString(), static_cast<u32>(count_->value()),
            chosenKeyType(*generatedType_).value_or(KeyType::Int32), static_cast<u32>(seed_->value())};
}

void InputDialog::validate() {
    showVerdict(*status_, *accept_, [this] { return verdict(); });
}

QString InputDialog::verdict() const {
    if (const auto data = typed()) {
        check_(*data);
        return data->words ? tr("%1, sorted as words").arg(counted(data->size(), "key"))
                           : tr("%1 of type %2").arg(counted(data->size(), "key"), qs(data->typeName()));
    }
    if (recipe().n > limit_)
        throw InputError(tr("this algorithm takes at most %1 keys").arg(grouped(limit_)).toStdString());
    return counted(recipe().n, "key") + ". " + qs(inputShapes()[shape_->currentIndex()].description) + '.';
}

std::optional<Dataset> askForKey(QWidget* parent, const Dataset& data, u32 origin) {
    QDialog dialog(parent);
    dialog.setWindowTitle(InputDialog::tr("Edit a key"));
    dialog.setMinimumWidth(400);
    auto* field = named(new QLineEdit(qs(data.text(origin))), "value", InputDialog::tr("New value"));
    field->selectAll();
    QLabel* status = statusLine();
    QDialogButtonBox* buttons = dialogButtons(&dialog, InputDialog::tr("Change"));
    column(&dialog,
           {plainLabel(InputDialog::tr("The key at index %1 of the input").arg(origin)), field, status, buttons},
           dialogMargins, 8);
    field->setFocus();

    Dataset key;
    const auto read = [&] {
        showVerdict(*status, *buttons->button(QDialogButtonBox::Ok), [&] {
            key = oneKeyLike(data, origin, field->text().trimmed().toStdString());
            return InputDialog::tr("The sort runs again, and the view stays at this pass.");
        });
    };
    QObject::connect(field, &QLineEdit::textChanged, &dialog, read);
    read();
    return dialog.exec() == QDialog::Accepted ? std::optional(key) : std::nullopt;
}

} // namespace sortscope
