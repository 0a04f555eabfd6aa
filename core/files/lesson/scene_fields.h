#pragma once

#include "core/files/lesson/lesson.h"
#include "core/files/lesson/node.h"
#include "core/files/output/json.h"

// Scenes and notes as JSON, in both directions.

namespace sortscope {

const std::vector<std::string_view>& sceneFields();

Json sceneJson(const LessonScene& scene, bool namesRun);

/// These throw InputError.
LessonScene loadScene(const LessonNode& node, const std::vector<LessonRun>& runs);
Notes loadNotes(const LessonNode& notes);

} // namespace sortscope
