#pragma once

#include "core/sorts/algorithms/catalog.h"

#include <QWidget>

class QComboBox;
class QFormLayout;

namespace sortscope {

/// One row for each setting that the catalog lists for an algorithm. `auto` is shown with the value it stands for.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    SettingsForm();

    /// The spec must be one that can run.
    void present(const RunSpec& spec);

signals:
    /// The form does not change until it is presented with the new spec.
    void edited(const sortscope::Settings& settings);

private:
    void rebuild(const AlgorithmInfo& algorithm);
    void fill(QComboBox& box, const SettingInfo& setting) const;
    void choose(const SettingInfo& setting, int choice);

    RunSpec spec_;
    const AlgorithmInfo* algorithm_ = nullptr;
    QFormLayout* form_;
    std::vector<QComboBox*> boxes_;
};

QString nameOfValue(const SettingInfo& setting, u32 value);

} // namespace sortscope
