#pragma once

#include "core/keys/dataset.h"

#include <QDialog>

#include <functional>
#include <optional>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;
class QTabWidget;

namespace sortscope {

/// Typed or generated keys. It says what is wrong as the user types, and accepts only what can run.
class InputDialog : public QDialog {
public:
    enum class Page : u8 { Type, Generate };

    /// `check` throws InputError for keys that the current algorithm refuses, and `limit` is the most that it takes.
    InputDialog(QWidget* parent, Page page, const Dataset& current, const KeyRecipe& recipe, u32 limit,
                std::function<void(const Dataset&)> check);

    /// Absent if the keys are to be generated.
    std::optional<Dataset> typed() const;
    KeyRecipe recipe() const;

private:
    QWidget* typePage(const Dataset& current);
    QWidget* generatePage(const KeyRecipe& recipe);
    void validate();
    QString verdict() const;

    u32 limit_;
    std::function<void(const Dataset&)> check_;
    QTabWidget* pages_;
    QPlainTextEdit* text_ = nullptr;
    QComboBox* typedType_ = nullptr;
    QComboBox* shape_ = nullptr;
    QSpinBox* count_ = nullptr;
    QComboBox* generatedType_ = nullptr;
    QSpinBox* seed_ = nullptr;
    QLabel* status_;
    QPushButton* accept_ = nullptr;
};

QComboBox* keyTypeBox(std::optional<KeyType> chosen, bool offerAutomatic);
/// Absent for "the type that fits".
std::optional<KeyType> chosenKeyType(const QComboBox& box);

/// Asks for a new value of one key. Returns the keys to put in its place: exactly one, of the same type.
std::optional<Dataset> askForKey(QWidget* parent, const Dataset& data, u32 origin);

} // namespace sortscope
