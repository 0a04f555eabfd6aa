#pragma once

#include "core/model/lineup.h"
#include "ui/export/note_band.h"
#include "ui/export/pictures.h"

namespace sortscope {

/// The pages of an export, made on demand: passes, or a lecture's scenes. Going through them in order is cheapest.
class Storyboard {
public:
    Storyboard(const PictureRequest& request, const Progress& progress);
    virtual ~Storyboard() = default;

    const PictureRequest& request() const { return request_; }
    virtual std::string title() const = 0;
    /// Nothing moves on the way to this page.
    virtual bool isStill(u32 page) const = 0;
    virtual QString note(u32 page) const = 0;
    /// Empty unless the page's picture has room for its note.
    virtual std::optional<NoteBand> noteBand(u32 page) const = 0;

    /// In the request's size.
    virtual Scene scene(u32 page, double phase) = 0;
    Scene scene(u32 page) { return scene(page, request_.look.phase); }
    /// Without its note, for a handout. Type has its usual size in a picture of `size`.
    virtual Scene handoutPicture(u32 page, QSizeF size) = 0;
    /// How many runs stand side by side. 0 for slides, which need the width of a sheet.
    virtual std::size_t panels() const = 0;

    /// The screen that a page is laid out on. A small page is a projector's, scaled down.
    QSize screen() const;
    /// A page with nothing on it, whose units are that screen's pixels.
    Scene blankPage() const;

    /// Reports how far the export is, and throws Cancelled if it is no longer wanted.
    void report(u64 done, u64 total);

protected:
    /// Lets long work be cancelled, and leaves the figure of progress as it is.
    Progress cancelOnly() const;
    /// Brings `data` up to date for one of the runs, given the cursor's pass. The times are the `recorded` ones where
    /// there are any.
    const ViewData& gather(Runs runs, const Lineup& lineup, std::size_t side, ViewRequest request,
                           const std::optional<RecordedTimes>& recorded, std::shared_ptr<const ViewData>& data) const;
    Lineup lineUp(Runs runs) const { return runs.size() > 1 ? Lineup(*runs[0], *runs[1], cancelOnly()) : Lineup(); }
    /// The request's look, at what that run shows of the cursor.
    ViewState stateAt(const ViewData& data, const Lineup& lineup, std::size_t side, Cursor cursor, double phase) const;

private:
    PictureRequest request_;
    const Progress& progress_;
    u64 done_ = 0;
    u64 total_ = 0;
};

/// Adds `part` with its corner there, and its pixels as units.
void addInset(Scene& scene, Scene part, QPointF corner);

/// One view of a run, or of two side by side, at each of some cursors.
class PassBoard final : public Storyboard {
public:
    PassBoard(Runs runs, const PictureRequest& request, const Progress& progress);

    /// Makes a page of each pass, or of each of its steps. Throws InputError as soon as there are more than `most`.
    void addPages(Range passes, u32 most);
    void addPage(Cursor cursor) { cursors_.push_back(cursor); }
    const std::vector<Cursor>& cursors() const { return cursors_; }

    std::string title() const override;
    bool isStill(u32 page) const override { return cursors_[page].pass == 0; }
    QString note(u32 page) const override;
    std::optional<NoteBand> noteBand(u32 /*page*/) const override { return band_; }
    using Storyboard::scene;
    Scene scene(u32 page, double phase) override;
    Scene handoutPicture(u32 page, QSizeF size) override;
    std::size_t panels() const override { return data_.size(); }

private:
    /// Each run's picture is `size` pixels, with type and lines `scale` times their size in the window.
    struct Panel {
        QSizeF size;
        double scale = 1;
    };

    Panel panelIn(QSizeF whole) const;
    const ViewData& dataFor(std::size_t run, u32 pass, Panel panel);
    Scene picture(Cursor cursor, double phase, Panel panel);

    Runs runs_;
    Lineup lineup_;
    /// One for each picture side by side. A view that compares draws both runs in one.
    std::vector<std::shared_ptr<const ViewData>> data_;
    std::optional<NoteBand> band_;
    Panel panel_;
    std::vector<Cursor> cursors_;
};

} // namespace sortscope
