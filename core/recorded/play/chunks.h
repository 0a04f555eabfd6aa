#pragma once

#include "core/model/row.h"
#include "core/model/tasks.h"
#include "core/recorded/play/playback.h"

// A program does not say which ranges it treats as units. These are the ones that can be seen.

namespace sortscope {

/// Equal stretches that are each sorted, or from a GPU any long ones, if the row has such. Otherwise one open chunk.
std::vector<Chunk> sortedRuns(const Playback& playback, std::span<const u32> cells);
/// The same from KeyField::rank of each cell.
std::vector<Chunk> sortedRuns(const Playback& playback, std::vector<u64> ranks);

/// A task for each launch that a kernel made or that made one, over the keys that it and its children touch.
TaskTree launchTree(const Playback& playback);

/// Without the tasks that are out of view, or too narrow for it.
TaskTree tasksInView(const TaskTree& whole, const Viewport& viewport, u32 length);

} // namespace sortscope
