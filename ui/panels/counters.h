#pragma once

#include "ui/panels/fact_table.h"

namespace sortscope {

class Workspace;

/// What the current pass cost, and all the passes up to it.
FactTable* makeCounters(Workspace& workspace);

/// What two compared runs cost in all.
FactTable* makeComparisonTotals(Workspace& workspace);

} // namespace sortscope
