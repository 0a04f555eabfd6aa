#include "ui/code/program_dialogs.h"

#include "core/files/output/program_report.h"
#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSpinBox>

namespace sortscope {
namespace {

/// Its text is words as on a command line, with quotes around those that have spaces.
QLineEdit* wordsField(const char* name, const std::vector<std::string>& words, const QString& example) {
    QStringList quoted;
    for (QString word : qsEach(words)) {
        word.replace('"', R"(""")");
        quoted << (word.contains(' ') ? '"' + word + '"' : word);
    }
    auto* field = named(new QLineEdit(quoted.join(' ')), name);
    field->setPlaceholderText(example);
    return field;
}

/// People copy these from a makefile, with the option before each.
std::vector<std::string> wordsIn(const QLineEdit& field, const QString& option = {}) {
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(field.text()))
        if (word != option)
            words.push_back(word.mid(word.startsWith(option) ? option.size() : 0).toStdString());
    return words;
}

bool runForm(QDialog& dialog, const QString& title, QLabel* introduction, QFormLayout* form, QWidget* more = nullptr) {
    dialog.setWindowTitle(title);
    QBoxLayout* layout =
        column(&dialog, {introduction, more, dialogButtons(&dialog, QObject::tr("OK"))}, dialogMargins, 12);
    layout->insertLayout(1, form);
    dialog.setMinimumWidth(480);
    return dialog.exec() == QDialog::Accepted;
}

} // namespace

std::optional<ProgramJob> askForOptions(QWidget* parent, ProgramJob options) {
    QDialog dialog(parent);
    QLineEdit* arguments = wordsField("arguments", options.arguments, "64 input.txt");
    QLineEdit* folders = wordsField("folders", options.includeFolders, "../common");
    QLineEdit* defines = wordsField("defines", options.defines, "N=64 DEBUG");
    auto* input = named(new QPlainTextEdit(qs(options.input.value_or(""))), "input");
    input->setTabChangesFocus(true);
    input->setMaximumHeight(90);
    auto* standard = new QComboBox;
    standard->addItems({"c++17", "c++20"});
    standard->setCurrentText(qs(options.standard));
    auto* seconds = named(new QSpinBox, "seconds");
    seconds->setRange(1, 86400);
    seconds->setSuffix(" s");
    seconds->setValue(static_cast<int>(options.seconds));
    auto* form = new QFormLayout;
    form->addRow(QObject::tr("&Arguments"), arguments);
    form->addRow(QObject::tr("Standard &input"), input);
    form->addRow(QObject::tr("&Header folders (-I)"), folders);
    form->addRow(QObject::tr("&Macros (-D)"), defines);
    form->addRow(QObject::tr("&Version of C++"), standard);
    form->addRow(QObject::tr("&Time limit"), seconds);
    if (!runForm(dialog, QObject::tr("Program options"),
                 paragraph(QObject::tr("The program runs in the folder of its file, and paths start there."), "hint"),
                 form))
        return std::nullopt;
    options.arguments = wordsIn(*arguments);
    options.includeFolders = wordsIn(*folders, "-I");
    options.defines = wordsIn(*defines, "-D");
    options.input = input->toPlainText().toStdString();
    options.standard = standard->currentText().toStdString();
    options.seconds = seconds->value();
    return options;
}

std::optional<KeyChoice> askForKeyChoice(QWidget* parent, const ProgramRecording& recording) {
    const Capture& capture = *recording.capture;
    const KeyChoice& before = recording.choice;
    const QString unaided = QObject::tr("Find it for me");
    QDialog dialog(parent);
    auto* array = named(new QComboBox, "keyArray");
    array->addItems({unaided, QObject::tr("No keys: show every array as a table")});
    auto* names = new QFormLayout(new QWidget);
    names->setContentsMargins({});
    std::map<std::string, QLineEdit*> fields;
    for (std::size_t number = 0; number < capture.arrays.size(); ++number) {
        const std::string& name = capture.report.arrayNames[number];
        if (fields.contains(name))
            continue;
        if (capture.arrays[number].space != ArraySpace::Shared)
            array->addItem(qs(name), qs(name));
        fields[name] = named(new QLineEdit(before.names.contains(name) ? qs(before.names.at(name)) : QString()),
                             "nameOf_" + qs(name), qs(name));
        fields[name]->setPlaceholderText(qs(name));
        names->addRow(plainLabel(qs(name)), fields[name]);
    }
    array->setCurrentIndex(before.hasNoKeys ? 1 : std::max(0, array->findData(qs(before.array))));

    auto* type = named(new QComboBox, "keyType");
    type->addItem(unaided);
    for (const KeyType each : keyTypes())
        type->addItem(qs(keyTypeName(each)));
    type->setCurrentText(before.type ? qs(keyTypeName(*before.type)) : unaided);
    auto* offset = named(new QSpinBox, "keyOffset");
    offset->setRange(-1, 1 << 16);
    offset->setSpecialValueText(unaided);
    offset->setValue(before.offset ? static_cast<int>(*before.offset) : -1);
    auto* sort = named(new QComboBox, "sort");
    for (const CapturedSort& each : recording.sorts)
        sort->addItem(QObject::tr("%1: %2 in %3")
                          .arg(QString::number(sort->count() + 1), counted(each.n(), "key"),
                               qs(recording.report.arrayNames[each.input.array])));
    sort->setCurrentIndex(static_cast<int>(recording.shownSort));

    auto* form = new QFormLayout;
    form->addRow(QObject::tr("The keys start &in"), array);
    form->addRow(QObject::tr("Their &type"), type);
    form->addRow(QObject::tr("Byte &offset in a struct"), offset);
    form->addRow(QObject::tr("&Sort to show"), sort);
    form->setRowVisible(sort, sort->count() > 1);
    QScrollArea* renaming = scrolling(names->parentWidget());
    renaming->setFixedHeight(std::min(names->sizeHint().height() + 4, 200));
    if (!runForm(dialog, QObject::tr("Keys and arrays"), named(paragraph(qs(verdictText(recording))), "found"), form,
                 columnWidget({plainLabel(QObject::tr("Other names for the arrays"), "section"), renaming})))
        return std::nullopt;

    KeyChoice choice{.array = array->currentData().toString().toStdString(), .hasNoKeys = array->currentIndex() == 1};
    if (type->currentIndex() > 0)
        choice.type = parseKeyType(type->currentText().toStdString());
    if (offset->value() >= 0)
        choice.offset = offset->value();
    // The sorts are numbered anew for other keys.
    if (sort->count() > 1 && choice.array == before.array && !choice.hasNoKeys)
        choice.sort = sort->currentIndex() + 1;
    for (const auto& [name, field] : fields)
        if (const QString other = field->text().trimmed(); !other.isEmpty())
            choice.names[name] = other.toStdString();
    return choice;
}

} // namespace sortscope
