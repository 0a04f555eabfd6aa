#pragma once

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace sortscope {

class SweepChart;
class Workspace;

/// Times the chosen algorithms over growing sizes, beside CUB on a GPU and std::sort.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    SweepDialog(QWidget* parent, Workspace& workspace);
    ~SweepDialog() override;

private:
    void measure();
    void showProgress();

    Workspace& workspace_;
    QList<QCheckBox*> algorithms_;
    QComboBox* shape_;
    QComboBox* largest_;
    QPushButton* start_;
    QProgressBar* progress_;
    QLabel* status_;
    SweepChart* chart_;
};

} // namespace sortscope
