#pragma once

#include <QListView>

namespace sortscope {

class PassModel;
class Workspace;

/// Every pass under its group's heading, with the current one lit. A click seeks.
class PassList : public QListView {
    Q_OBJECT

public:
    explicit PassList(Workspace& workspace);

    QModelIndex indexOf(unsigned pass) const;

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void followCursor();

    Workspace& workspace_;
    PassModel* passes_;
    bool following_ = false;
};

} // namespace sortscope
