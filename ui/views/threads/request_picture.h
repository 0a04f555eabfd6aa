#pragma once

#include "core/model/memory_model.h"
#include "ui/views/common/sheet.h"

namespace sortscope {

/// One request of a warp: its lanes above, the sectors or banks that they reach below. `which` names the request.
void drawRequest(Sheet& sheet, QRectF space, const WarpActivity& warp, const MemoryRequest& request,
                 const QString& which);

} // namespace sortscope
