#pragma once

#include "core/course/network/verify.h"
#include "core/course/network/write.h"
#include "ui/session/workspace.h"

#include <QDialog>
#include <QTimer>
#include <QUndoStack>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QSpinBox;

namespace sortscope {

class WireEditor;

/// A network as a diagram and as text, either of which can be edited. It is verified after every change.
class NetworkLab : public QDialog {
    Q_OBJECT

public:
    NetworkLab(QWidget* parent, Workspace& workspace, LoadRun load, QString settingsPath);

    const Network& network() const { return network_; }
    void openFile(const QString& path);
    void exportFile(const QString& path, NetworkFormat format);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    class Change;

    QWidget* makeToolRow();
    QWidget* makeSide();
    /// Makes an undoable change. `typed` means that the text pane says so already.
    void change(Network network, bool typed = false);
    void apply(const Network& network, bool typed);
    void setWireCount(u32 wires);
    void readText();
    /// Runs `work`, and shows any Error that it throws.
    void attempt(const std::function<void()>& work);
    void verify();
    void stopVerifying();
    void showProgress();
    void showVerdict(const std::optional<Verdict>& verdict);
    void playInWindow();

    Workspace& workspace_;
    LoadRun load_;
    QString settingsPath_;
    Network network_;
    std::optional<Verdict> verdict_;
    /// The text is the user's own, so a change of numbering reads it again instead of rewriting it.
    bool textIsTyped_ = false;
    QUndoStack history_;

    WireEditor* editor_ = nullptr;
    QSpinBox* wires_ = nullptr;
    QCheckBox* oneBased_ = nullptr;
    QPlainTextEdit* text_ = nullptr;
    QLabel* error_ = nullptr;
    QLabel* headline_ = nullptr;
    QLabel* facts_ = nullptr;
    QProgressBar* progress_ = nullptr;
    QPushButton* cancel_ = nullptr;
    QPushButton* verifyButton_ = nullptr;
    QPushButton* play_ = nullptr;
    QTimer poll_;
};

} // namespace sortscope
