#pragma once

#include "ui/views/common/sheet.h"

namespace sortscope {

GatheredContent gatherThreads(const Gathering& gathering);

} // namespace sortscope
