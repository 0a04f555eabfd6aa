#include "ui/panels/settings_form.h"

#include "core/base/error.h"
#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QInputDialog>

#include <set>

namespace sortscope {
namespace {

/// The items that are not values.
constexpr int autoChoice = -1;
constexpr int otherChoice = -2;

std::optional<u32> resolvedValue(const RunSpec& spec, const std::string& name) {
    try {
        return resolveSettings(spec).at(name);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

QString nameOfValue(const SettingInfo& setting, u32 value) {
    return value == 0 && !setting.zeroName.empty() ? qs(setting.zeroName) : qs(setting.text(value));
}

SettingsForm::SettingsForm() : form_(new QFormLayout(this)) {
    form_->setContentsMargins({});
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
}

void SettingsForm::present(const RunSpec& spec) {
    spec_ = spec;
    if (const AlgorithmInfo& algorithm = findAlgorithm(spec.algorithm); &algorithm != algorithm_)
        rebuild(algorithm);
    for (std::size_t each = 0; each < boxes_.size(); ++each)
        fill(*boxes_[each], algorithm_->settings[each]);
}

void SettingsForm::rebuild(const AlgorithmInfo& algorithm) {
    algorithm_ = &algorithm;
    boxes_.clear();
    while (form_->rowCount() > 0)
        form_->removeRow(0);
    for (const SettingInfo& setting : algorithm.settings) {
        auto* box = named(new QComboBox, qs(setting.name), qs(setting.name));
        box->setFocusPolicy(Qt::TabFocus);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(5);
        box->setMaxVisibleItems(20);
        box->setToolTip(plainTip(tr("%1\nAllowed: %2").arg(capitalised(qs(setting.help)), qs(setting.allowed))));
        connect(box, &QComboBox::activated, this,
                [this, box, &setting] { choose(setting, box->currentData().toInt()); });
        QLabel* label = plainLabel(qs(setting.name));
        label->setToolTip(box->toolTip());
        form_->addRow(label, box);
        boxes_.push_back(box);
    }
}

void SettingsForm::fill(QComboBox& box, const SettingInfo& setting) const {
    RunSpec trial = spec_;
    trial.settings.erase(setting.name);
    const auto automatic = resolvedValue(trial, setting.name);
    box.clear();
    box.addItem(automatic ? tr("auto (%1)").arg(nameOfValue(setting, *automatic)) : tr("auto"), autoChoice);

    const auto chosen = spec_.settings.find(setting.name);
    std::set<u32> values(setting.suggestions.begin(), setting.suggestions.end());
    if (chosen != spec_.settings.end())
        values.insert(chosen->second);
    for (const u32 value : values) {
        trial.settings[setting.name] = value;
        if (!resolvedValue(trial, setting.name))
            continue;
        box.addItem(nameOfValue(setting, value), static_cast<int>(value));
        if (chosen != spec_.settings.end() && value == chosen->second)
            box.setCurrentIndex(box.count() - 1);
    }
    if (setting.words.empty())
        box.addItem(tr("Other…"), otherChoice);
}

void SettingsForm::choose(const SettingInfo& setting, int choice) {
    bool accepted = true;
    if (choice == otherChoice) {
        choice = QInputDialog::getInt(window(), qs(setting.name), capitalised(qs(setting.allowed)) + ':',
                                      static_cast<int>(resolveSettings(spec_).at(setting.name)), 0, maxElements, 1,
                                      &accepted);
    }
    Settings settings = spec_.settings;
    if (choice == autoChoice)
        settings.erase(setting.name);
    else
        settings[setting.name] = choice;
    present(RunSpec(spec_));
    if (accepted && settings != spec_.settings)
        emit edited(settings);
}

} // namespace sortscope
