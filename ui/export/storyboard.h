#pragma once

#include "core/model/lineup.h"
#include "ui/export/pictures.h"

namespace sortscope {

/// The pictures of a request, made on demand. Going through them in order is cheapest.
class Storyboard {
public:
    /// Each run's picture is `size` pixels, with type and lines `scale` times their size in the window.
    struct Panel {
        QSizeF size;
        double scale = 1;
    };

    Storyboard(Runs runs, const PictureRequest& request, const Progress& progress);

    const PictureRequest& request() const { return request_; }
    const Outline& outline() const { return *runs_.front()->outline(); }
    void setPanel(Panel panel) { panel_ = panel; }
    std::size_t runCount() const { return data_.size(); }

    /// Each pass, or each of its steps. Throws InputError as soon as there are more than `most`.
    std::vector<Cursor> cursors(Range passes, u32 most);

    Scene scene(Cursor cursor, double phase);
    Scene scene(Cursor cursor) { return scene(cursor, request_.look.phase); }

    /// Reports how far the export is, and throws Cancelled if it is no longer wanted.
    void report(u64 done, u64 total);

private:
    const ViewData& dataFor(std::size_t run, u32 pass);

    Runs runs_;
    const PictureRequest& request_;
    const Progress& progress_;
    Panel panel_;
    Lineup lineup_;
    /// One for each picture side by side. A view that compares draws both runs in one.
    std::vector<std::shared_ptr<const ViewData>> data_;
    u64 done_ = 0;
    u64 total_ = 0;
};

} // namespace sortscope
