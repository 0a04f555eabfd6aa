#include "ui/export/slides.h"

#include "ui/export/scene_views.h"
#include "ui/export/stage.h"
#include "ui/export/totals.h"
#include "ui/export/writers.h"
#include "ui/scene/marks.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// Names the scene in any complaint of `work`.
auto inScene(u32 index, const auto& work) try { return work(); } catch (const InputError& error) {
    throw InputError(fmt::format("scene {}: {}", index + 1, error.what()));
}

class SlideBoard final : public Storyboard {
public:
    SlideBoard(const SlideRequest& request, std::shared_ptr<Backend> backend, const Progress& progress)
        : Storyboard(request, progress), lesson_(request.lesson), memoryBudget_(request.memoryBudget),
          backend_(std::move(backend)) {}

    std::string title() const override { return lesson_.title.empty() ? "Lesson" : lesson_.title; }
    bool isStill(u32 page) const override { return lesson_.scenes[page].cursor.pass == 0; }
    QString note(u32 page) const override { return qs(lesson_.noteOf(lesson_.scenes[page])); }
    std::optional<NoteBand> noteBand(u32 page) const override { return bandOf(page); }
    std::size_t panels() const override { return 0; }

    Scene scene(u32 page, double phase) override {
        Scene slide = blankPage();
        QRectF space({}, slide.size);
        // The page has its own place for the note and the number.
        if (!request().isFormat(PictureFormat::Html)) {
            drawFoot(slide, takeBottom(space, presentedTimelineHeight), page);
            const NoteBand band = bandOf(page);
            band.draw(slide, takeBottom(space, band.height()).top(), note(page), colors());
        }
        inScene(page, [&] { drawViews(slide, space, screen().height(), page, phase); });
        return slide;
    }

    Scene handoutPicture(u32 page, QSizeF size) override {
        Scene slide{size, 1, colors().background};
        QRectF space({}, size);
        addLabel(slide, takeBottom(space, 28).adjusted(20, 0, -20, -6), placeText(page),
                 {15, colors().muted, Align::Right});
        inScene(page, [&] { drawViews(slide, space, qRound(size.width() * 9 / 16), page, request().look.phase); });
        return slide;
    }

private:
    /// Where a picture goes, and what it shows.
    struct Pane {
        QRectF rect;
        double textScale = 1;
        ViewKind view = ViewKind::Array;
        bool hasCaption = true;
        /// 1 for the rival.
        std::size_t side = 0;
    };

    const Theme& colors() const { return theme(request().look.theme); }
    NoteBand bandOf(u32 page) const { return {notesOfRun(lesson_, lesson_.scenes[page].run), screen()}; }
    QString placeText(u32 page) const { return QString("Scene %1 of %2").arg(page + 1).arg(lesson_.scenes.size()); }

    void drawFoot(Scene& slide, QRectF band, u32 page) const {
        addLine(slide, band.topLeft(), band.topRight(), {colors().rule, 1});
        band.adjust(20, 0, -20, 0);
        takeRight(band, addLabel(slide, band, placeText(page), {14, colors().muted, Align::Right}), 20);
        addLabel(slide, band, qs(lesson_.title).simplified(), {14, colors().muted});
    }

    /// The scene's run and its rival. Others are closed first, so that their memory serves these.
    std::vector<Run*> open(const LessonScene& scene) {
        std::erase_if(runs_, [&](const auto& run) { return run.first != scene.run && run.first != scene.comparison; });
        std::vector<Run*> runs;
        for (const std::optional<u32> index : {std::optional(scene.run), scene.comparison}) {
            if (!index)
                continue;
            if (!runs_.contains(*index)) {
                auto run = lesson_.runs[*index].opener().open(backend_, memoryBudget_ / 2, cancelOnly());
                verifyRun(lesson_, *index, *run, cancelOnly());
                runs_[*index] = std::move(run);
            }
            runs.push_back(runs_[*index].get());
        }
        return runs;
    }

    static void addPart(Scene& slide, Scene part, QPointF corner, bool isSpoken) {
        if (isSpoken) {
            const QString bar = slide.title.isEmpty() ? "" : " | ";
            slide.title += bar + part.title;
            slide.caption += bar + part.caption;
        }
        addInset(slide, std::move(part), corner);
    }

    void drawView(Scene& slide, const Pane& pane, Runs runs, const Lineup& lineup, const LessonScene& scene,
                  double phase) {
        const Outline& outline = *runs[pane.side]->outline();
        if (!viewApplies(pane.view, outline))
            throw InputError(fmt::format("{} has no {} view", outline.title, viewInfo(pane.view).name));
        const ViewRequest wanted{
            pane.view, scene.cursor.pass, scene.zoom, pane.rect.size(), scene.followed.value_or(none), pane.textScale};
        const ViewData& data =
            gather(runs, lineup, pane.side, wanted, std::nullopt, data_.at(isMainView(pane.view) ? pane.side : 2));
        ViewState state = stateAt(data, lineup, pane.side, scene.cursor, pane.view == ViewKind::Source ? 1 : phase);
        state.showCaption = state.showCaption && pane.hasCaption;
        state.warpSize = scene.warpSize.value_or(32);
        state.showTuned = scene.showsTuned;
        addPart(slide, buildScene(data, state), pane.rect.topLeft(), pane.hasCaption);
    }

    void drawName(Scene& slide, QRectF band, const Outline& outline) const {
        band.adjust(16, 8, -8, 0);
        takeLeft(band, addLabel(slide, band, qs(outline.title), {13, colors().ink, Align::Left, Face::Bold}), 10);
        addLabel(slide, band, settingsText(outline), {13, colors().muted});
    }

    std::vector<RunFigures> figuresOf(const LessonScene& scene, const std::vector<Run*>& runs, bool needsCounts) const {
        std::vector<RunFigures> figures;
        for (Run* run : runs) {
            const LessonRun& saved = lesson_.runs[figures.empty() ? scene.run : scene.comparison.value_or(0)];
            if (needsCounts || !saved.hasGpuTimes())
                run->measure(none, cancelOnly());
            figures.push_back({qs(run->outline()->title), run->outline(), run->metrics(), saved.recorded});
        }
        return figures;
    }

    void drawViews(Scene& slide, QRectF space, int screenHeight, u32 page, double phase) {
        const LessonScene& scene = lesson_.scenes[page];
        const SceneViews views = SceneViews::of(scene);
        const std::vector<Run*> runs = open(scene);
        const Lineup lineup = lineUp(runs);
        if (views.main) {
            QRectF upper =
                takeTop(space, views.hasSecond() ? presentedUpperHeight(qRound(space.height())) : space.height(), 1);
            const double names = runs.size() > 1 ? presentedNamesHeight : 0;
            const double width = runs.size() > 1 ? std::ceil((upper.width() - 1) / 2) : upper.width();
            for (std::size_t side = 0; side < runs.size(); ++side) {
                QRectF rect = takeLeft(upper, std::min(width, upper.width()), 1);
                if (names > 0)
                    drawName(slide, takeTop(rect, names), *runs[side]->outline());
                drawView(slide, {rect, presentedTextScale(screenHeight, runs.size() > 1), *views.main, true, side},
                         runs, lineup, scene, phase);
            }
            if (views.hasSecond())
                addLine(slide, space.topLeft() - QPointF(0, 0.5), space.topRight() - QPointF(0, 0.5),
                        {colors().rule, 1});
        }
        const FigureLook look{space.size(), presentedTextScale(screenHeight, views.main.has_value()),
                              request().look.theme};
        if (views.totals) {
            const std::vector<RunFigures> figures = figuresOf(scene, runs, true);
            addPart(slide, totalsPicture(totalsOf(figures.front(), figures.back()), look), space.topLeft(),
                    !views.main);
        } else if (views.second == ViewKind::Metrics) {
            const Metric metric = parseMetric(scene.metric);
            addPart(slide,
                    metricPicture(figuresOf(scene, runs, metric > Metric::CopyTime), metric, scene.cursor.pass, look),
                    space.topLeft(), !views.main);
        } else if (views.second) {
            drawView(slide, {space, look.textScale, *views.second, !views.main}, runs, lineup, scene, phase);
        }
    }

    const Lesson& lesson_;
    u64 memoryBudget_;
    std::shared_ptr<Backend> backend_;
    std::map<u32, std::unique_ptr<Run>> runs_;
    /// Of the main picture, its rival and the second view.
    std::array<std::shared_ptr<const ViewData>, 3> data_;
};

} // namespace

void checkSlideRequest(const SlideRequest& request) {
    const PictureFormatInfo& format = checkFile(request);
    if (request.scenes.size() > 1 && !request.takesMany())
        throw InputError(
            fmt::format("a .{} file holds one picture, and the lesson has {} scenes: pick one with --scene, "
                        "put %02d in the name to get a file for each, or export a .pdf or .html file",
                        format.extension, request.scenes.size()));
    if (request.scenes.size() > mostPages(format))
        throw InputError(fmt::format("{} scenes are too many to export, as the limit is {}", request.scenes.size(),
                                     mostPages(format)));
    for (u32 index = request.scenes.begin; index < request.scenes.end; ++index) {
        inScene(index, [&scene = request.lesson.scenes[index]] {
            SceneViews::of(scene);
            parseMetric(scene.metric);
        });
    }
}

Series exportSlides(const SlideRequest& request, const std::shared_ptr<Backend>& backend, const Progress& progress) {
    checkSlideRequest(request);
    const Range scenes = request.scenes;
    Series series = planSeries(request.path.toStdString(), {scenes.begin + 1, scenes.end + 1},
                               scenes.size() == request.lesson.scenes.size() ? Leftovers::Remove : Leftovers::Refuse);
    SlideBoard board(request, backend, progress);
    writePages(board, scenes, series);
    return series;
}

Scene previewSlide(const SlideRequest& request, const std::shared_ptr<Backend>& backend, const Progress& progress) {
    SlideBoard board(request, backend, progress);
    return request.handout ? firstHandoutSheet(board, request.scenes)
                           : board.scene(request.lesson.shownScene, request.look.phase);
}

QStringList notesOfRun(const Lesson& lesson, u32 run) {
    QStringList notes;
    for (const auto& [pass, note] : lesson.runs[run].notes)
        notes << qs(note);
    for (const LessonScene& scene : lesson.scenes) {
        if (scene.run == run && scene.note && !scene.note->empty())
            notes << qs(*scene.note);
    }
    return notes;
}

} // namespace sortscope
