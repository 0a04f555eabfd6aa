#pragma once

#include "ui/panels/fact_table.h"

namespace sortscope {

class Workspace;

/// What the current pass cost, and all the passes up to it.
class Counters : public FactTable {
    Q_OBJECT

public:
    explicit Counters(Workspace& workspace);

private:
    void refresh();

    Workspace& workspace_;
};

/// What two compared runs cost in all.
class ComparisonTotals : public FactTable {
    Q_OBJECT

public:
    explicit ComparisonTotals(Workspace& workspace);

private:
    void refresh();

    Workspace& workspace_;
};

} // namespace sortscope
