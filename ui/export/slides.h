#pragma once

#include "ui/export/pictures.h"

// A lesson's scenes as pictures: each is what a presentation shows on a screen of that size.

namespace sortscope {

/// Of the PictureRequest, only the file, the size, the look, `handout` and `seconds` count.
struct SlideRequest : PictureRequest {
    Lesson lesson;
    Range scenes;
    u64 memoryBudget = defaultMemoryBudget;
};

/// As checkPictureRequest(). It opens no run.
void checkSlideRequest(const SlideRequest& request);

/// Writes all its files or none. Numbered files are numbered by scene, from 1.
Series exportSlides(const SlideRequest& request, const std::shared_ptr<Backend>& backend,
                    const Progress& progress = {});

/// The lesson's shown scene, or the first sheet of a handout.
Scene previewSlide(const SlideRequest& request, const std::shared_ptr<Backend>& backend, const Progress& progress = {});

/// The notes that take turns under the pictures of one of a lesson's runs.
QStringList notesOfRun(const Lesson& lesson, u32 run);

} // namespace sortscope
