// Threads: the blocks of a launch, the lanes of its warps, and what their memory requests would cost.

#include "ui/views/common/gather.h"
#include "ui/views/common/memo.h"
#include "ui/views/common/summary.h"
#include "ui/views/threads/request_picture.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace sortscope {
namespace {

constexpr u32 mostWarpRows = 12;

/// Warps are counted through the recorded blocks.
struct Warps {
    const Frame& frame;
    u32 size;

    u32 perBlock() const { return divideUp(frame.info().launch.threads, size); }
    u32 count() const { return static_cast<u32>(frame.blocks.size()) * perBlock(); }
    Range around(u32 warp, u32 rows) const { return windowAround(warp, rows, {0, count()}, rows / 2); }

    u32 ofEvent(u32 event) const {
        if (event == none)
            return 0;
        const auto block = std::ranges::find(frame.blocks, frame.events[event].block) - frame.blocks.begin();
        return static_cast<u32>(block) * perBlock() + frame.events[event].thread / size;
    }

    std::shared_ptr<const WarpActivity> analyse(u32 warp, std::optional<u32> step) const {
        return std::make_shared<const WarpActivity>(
            analyseWarp(frame, step, frame.blocks[warp / perBlock()], warp % perBlock(), size));
    }
};

using WarpRows = std::vector<std::shared_ptr<const WarpActivity>>;

struct ThreadsContent : ViewContent {
    /// The first event that handles the followed element, or `none`.
    u32 selectedEvent = none;
    /// The warps that the first picture of the whole pass shows, which cost too much to analyse in a frame.
    std::map<u32, std::shared_ptr<const WarpActivity>> prepared;
    /// By step, warp size, and the first and last warp shown.
    Memo<std::tuple<std::optional<u32>, u32, Range>, WarpRows> activities;

    void draw(Sheet& sheet) const override;
};

/// "5", "5, 7", "4–7" for all from 4 to 7, and "4…60" for some.
QString describeTouched(const std::vector<u32>& indices) {
    const QString first = QString::number(indices.front());
    const char* between = indices.size() == 2                                      ? ", "
                          : indices.back() - indices.front() + 1 == indices.size() ? "–"
                                                                                   : "…";
    return indices.size() == 1 ? first : first + between + QString::number(indices.back());
}

class WarpTable {
public:
    WarpTable(Sheet& sheet, const ThreadsContent& content)
        : sheet_(sheet), content_(content), frame_(*sheet.data.frame), launch_(frame_.info().launch),
          warpSize_(std::clamp(sheet.state.warpSize, 1U, hardwareWarp)), warps_{frame_, warpSize_} {
        const Cursor cursor = settle(frame_, sheet.state.cursor);
        step_ = cursor.step;
        if (cursor.event || cursor.tick)
            now_ = eventsAt(frame_, cursor);
        for (const u32 number : now_) {
            const Event& event = frame_.events[number];
            actors_.emplace(event.block, event.isBroadcast ? none : event.thread);
        }
    }

    void draw() {
        QRectF space = sheet_.area;
        const bool roomy = space.height() >= 330;
        drawLaunch(takeTop(space, roomy ? 22 : 16, roomy ? 6 : 2));
        if (launch_.blocks > 1 && space.height() >= 200)
            drawBlocks(takeTop(space, roomy ? 20 : 14, 6));
        if (frame_.blocks.empty()) {
            if (sheet_.outline.program && space.height() >= 100)
                sheet_.notice(frame_.info().shape != PassShape::Unknown
                                  ? "No thread of this launch touched memory."
                                  : "This launch was not logged, so its threads cannot be shown.");
            return;
        }

        const u32 warps = warps_.count();
        const u32 natural = warps_.ofEvent(sheet_.state.cursor.event && !now_.empty() ? now_.front()
                                           : content_.selectedEvent != none           ? content_.selectedEvent
                                           : !now_.empty()                            ? now_.front()
                                                                                      : sheet_.finding.mark.event);
        sheet_.scene.leastScroll = -static_cast<int>(natural);
        sheet_.scene.greatestScroll = static_cast<int>(warps - 1 - natural);
        const u32 focus =
            natural + std::clamp(sheet_.state.scroll, sheet_.scene.leastScroll, sheet_.scene.greatestScroll);

        const double tableHeight =
            space.height() - (space.height() < 120 ? 0 : std::max(84.0, space.height() * 0.55)) - 14;
        const u32 count =
            std::clamp(static_cast<u32>(std::max(0.0, tableHeight) / (roomy ? 27 : 17)), 1U, mostWarpRows);
        const Range shown = warps_.around(focus, count);
        const auto activities = content_.activities.get({step_, warpSize_, shown}, [&] { return analyse(shown); });
        drawHeader(takeTop(space, 14), shown.size(), warps);
        u32 greatest = 0;
        for (const auto& warp : *activities)
            for (const std::vector<u32>& indices : warp->touched)
                greatest = greater(greatest, indices.empty() ? 0 : indices.back());
        indexWidth_ = numberWidth(greatest, Face::Regular);
        const double pitch = std::clamp(tableHeight / shown.size(), 14.0, 40.0);
        for (u32 warp = shown.begin; warp < shown.end; ++warp)
            drawWarp(takeTop(space, pitch), *(*activities)[warp - shown.begin], warp == focus && shown.size() > 1);
        if (sheet_.state.cursor.tick)
            sheet_.explain(Swatch::Fill, sheet_.theme.focus, "busy in this tick");
        sheet_.explain(Swatch::Fill, sheet_.theme.wash(sheet_.theme.focus, 0.4), activeMeaning_);
        sheet_.explain(Swatch::Outline, sheet_.theme.rule, "idle");
        takeTop(space, roomy ? 14 : 4);
        if (space.height() >= 60)
            drawFocusRequest(takeTop(space, 320), *(*activities)[focus - shown.begin]);
    }

private:
    WarpRows analyse(Range shown) const {
        WarpRows rows;
        for (u32 warp = shown.begin; warp < shown.end; ++warp) {
            const bool isPrepared = !step_ && warpSize_ == hardwareWarp && content_.prepared.contains(warp);
            rows.push_back(isPrepared ? content_.prepared.at(warp) : warps_.analyse(warp, step_));
        }
        return rows;
    }

    void drawLaunch(QRectF band) {
        const int size = band.height() > 20 ? 15 : 12;
        takeLeft(band,
                 addLabel(sheet_.scene, band, qs(frame_.info().launchLine()),
                          {size, sheet_.theme.ink, Align::Left, Face::Mono}),
                 16);
        QString text = counted(launch_.blocks, "block") + " of " + counted(launch_.threads, "thread");
        if (const std::optional<Counts>& counts = sheet_.data.metrics[frame_.pass].counts)
            text += QStringLiteral("; %1 of %2 active")
                        .arg(grouped(counts->activeThreads), grouped(u64{launch_.blocks} * launch_.threads));
        if (const std::optional<Range>& window = frame_.eventWindow)
            text += QStringLiteral("; only indices %1 to %2 are shown")
                        .arg(grouped(window->begin), grouped(window->end - 1));
        if (warpSize_ != hardwareWarp)
            text += QStringLiteral("; teaching warps of %1").arg(warpSize_);
        addLabel(sheet_.scene, band, text, {size, sheet_.theme.muted});
    }

    void drawBlocks(QRectF band) {
        const Theme& colors = sheet_.theme;
        addLabel(sheet_.scene, takeLeft(band, nameWidth()), "blocks", {11, colors.muted});
        band.setWidth(std::min(band.width(), launch_.blocks * 56.0));
        const Slots blocks(band, {0, launch_.blocks});
        const double inset = blocks.pitch() >= 4 ? 0.5 : 0;
        if (inset == 0)
            sheet_.scene.add(Box{band, colors.rule});
        for (u32 block = 0; inset > 0 && block < launch_.blocks; ++block)
            sheet_.scene.add(Box{blocks.cell(block, band).adjusted(inset, 0, -inset, 0), colors.rule});
        LabelRow numbers;
        for (const u32 block : frame_.blocks) {
            const QRectF cell = centredWithin(blocks.cell(block, band).center(),
                                              {std::max(blocks.pitch() - 2 * inset, 3.0), band.height()}, band);
            sheet_.scene.add(Box{cell, colors.focus});
            numbers.add(cell, QString::number(block), {11, Theme::inkOn(colors.focus), Align::Centre, Face::Bold});
        }
        numbers.draw(sheet_.scene);
        if (frame_.blocks.size() < launch_.blocks)
            sheet_.explain(Swatch::Fill, colors.focus, "blocks in view");
    }

    double nameWidth() const { return sheet_.area.width() >= 700 ? 104 : 64; }
    double costWidth() const { return sheet_.area.width() >= 560 ? 98 : 0; }

    Slots lanesIn(QRectF band) const {
        const u32 lanes = lesser(warpSize_, launch_.threads);
        takeLeft(band, nameWidth());
        takeRight(band, 2 * costWidth());
        return {takeLeft(band, lanes * 96.0), {0, lanes}};
    }

    QRectF costCell(const QRectF& band, int column) const {
        const Slots lanes = lanesIn(band);
        return {lanes.left + lanes.width + 4 + column * costWidth(), band.top(), costWidth() - 6, band.height()};
    }

    void drawHeader(const QRectF& band, u32 shown, u32 warps) {
        const Slots lanes = lanesIn(band);
        const TextStyle style{11, sheet_.theme.muted, Align::Right};
        addLabel(sheet_.scene, {band.left(), band.top(), nameWidth() - 8, band.height()}, "lane", style);
        drawRuler(sheet_, lanes, lanes.span(lanes.range, band));
        if (costWidth() > 0) {
            addLabel(sheet_.scene, costCell(band, 0), "sectors / request", style);
            addLabel(sheet_.scene, costCell(band, 1), "bank conflicts", style);
        }

        sheet_.remark("costs are modelled, not measured");
        if (shown < warps)
            sheet_.remark(QStringLiteral("%1 of %2 warps").arg(shown).arg(grouped(warps)));
    }

    void drawWarp(const QRectF& band, const WarpActivity& warp, bool lit) {
        const Theme& colors = sheet_.theme;
        if (lit)
            sheet_.scene.add(Box{band, colors.panel});
        const QString name = (nameWidth() > 100 ? QStringLiteral("block %1, warp %2") : QStringLiteral("B%1 W%2"))
                                 .arg(warp.block)
                                 .arg(warp.warp);
        addLabel(sheet_.scene, {band.left() + 2, band.top(), nameWidth() - 6, band.height()}, name,
                 {12, lit ? colors.ink : colors.muted, Align::Left, lit ? Face::Bold : Face::Regular});
        const Slots lanes = lanesIn(band);
        for (u32 lane = 0; lane < warp.touched.size(); ++lane) {
            const QRectF cell = lanes.cell(lane, band).adjusted(1, 1.5, -1, -1.5);
            const u32 thread = warp.warp * warpSize_ + lane;
            const auto does = [&](u32 event) {
                return event != none && frame_.events[event].block == warp.block &&
                       frame_.events[event].thread == thread;
            };
            const bool acts = actors_.contains({warp.block, thread}) || actors_.contains({warp.block, none});
            const QColor fill = acts ? colors.focus : colors.wash(colors.focus, 0.4);
            if (warp.touched[lane].empty()) {
                sheet_.scene.add(Box{cell, acts ? fill : QColor(), 0, {colors.rule, 1}});
            } else {
                sheet_.scene.add(Box{cell, fill, 0, does(content_.selectedEvent) ? Pen{colors.selection, 2.5} : Pen()});
                drawTouched(cell, warp.touched[lane], Theme::inkOn(fill));
            }
            if (const ShownFinding& shown = sheet_.finding; shown && shown.nearness != ShownFinding::Elsewhere)
                for (const Witness& witness : {shown.finding->witness, shown.finding->other})
                    if (const QColor color = colorOfFinding(sheet_, *shown.finding);
                        witness.block == warp.block && witness.thread == thread) {
                        sheet_.scene.add(Box{cell, {}, 2, {color, 3}});
                        sheet_.explain(Swatch::Outline, color, "a thread of the finding");
                    }
        }
        if (costWidth() > 0)
            drawCosts(band, warp);
    }

    /// All lanes take the same form, so that they can be compared: one line, two, or the first index alone.
    void drawTouched(QRectF cell, const std::vector<u32>& indices, QColor ink) {
        cell.adjust(-1, 0, 1, 0);
        if (const int size = typeInRow(2 * indexWidth_ + textWidth("…", Face::Regular, 1), 15, cell.size()); size > 0) {
            addWholeLabel(sheet_.scene, cell, describeTouched(indices), {size, ink, Align::Centre});
            return;
        }
        const int lines = cell.height() >= 2 * smallestType * lineSpacing ? 2 : 1;
        const TextStyle style{typeInRow(indexWidth_, 13, {cell.width(), cell.height() / lines}), ink, Align::Centre};
        const bool twoLines = indices.size() > 1 && lines == 2;
        const QRectF top = takeTop(cell, cell.height() / (twoLines ? 2 : 1));
        if (style.size == 0) {
            activeMeaning_ = "active";
            return;
        }
        addWholeLabel(sheet_.scene, top, QString::number(indices.front()), style);
        if (twoLines)
            addWholeLabel(sheet_.scene, cell, QString::number(indices.back()), style);
        if (indices.size() > 1)
            activeMeaning_ = twoLines ? "active, with its least and greatest index" : "active, with its least index";
    }

    void drawCosts(const QRectF& band, const WarpActivity& warp) {
        if (warp.requests.size() == mostWarpRequests)
            sheet_.remark("only a warp's first " + counted(mostWarpRequests, "request") + " are priced");
        for (const MemorySpace space : {MemorySpace::Global, MemorySpace::Shared}) {
            u32 requests = 0;
            u32 total = 0;
            u32 worst = 0;
            bool wasteful = false;
            for (const MemoryRequest& request : warp.requests) {
                if (frame_.buffers[request.buffer].info.space != space)
                    continue;
                ++requests;
                total += request.cost;
                worst = greater(worst, request.ways);
                wasteful = wasteful || request.cost > request.leastCost;
            }
            const QString text = requests == 0                  ? QStringLiteral("–")
                                 : space == MemorySpace::Global ? QString::number(1.0 * total / requests, 'f', 1)
                                 : worst > 1                    ? QStringLiteral("up to %1-way").arg(worst)
                                                                : QStringLiteral("none");
            addWholeLabel(sheet_.scene, costCell(band, space == MemorySpace::Shared), text,
                          {13, wasteful ? sheet_.theme.action : sheet_.theme.ink, Align::Right,
                           wasteful ? Face::Bold : Face::Regular});
        }
    }

    void drawFocusRequest(const QRectF& space, const WarpActivity& warp) {
        if (warp.requests.empty())
            return;
        const auto current = std::ranges::find_if(warp.requests, [&](const MemoryRequest& request) {
            return std::ranges::any_of(request.events,
                                       [&](u32 event) { return std::ranges::binary_search(now_, event); });
        });
        const auto worst = std::ranges::max_element(warp.requests, {}, [&](const MemoryRequest& request) {
            const bool movesKeys = frame_.buffers[request.buffer].info.content != Content::Table;
            return std::tuple(greater(request.ways, 1), request.cost - request.leastCost, movesKeys,
                              request.lanes.size());
        });
        const bool atEvent = current != warp.requests.end();
        drawRequest(sheet_, space, warp, atEvent ? *current : *worst,
                    atEvent ? QStringLiteral("This request")
                            : QStringLiteral("Warp %1's worst request").arg(warp.warp));
    }

    Sheet& sheet_;
    const ThreadsContent& content_;
    const Frame& frame_;
    LaunchShape launch_;
    u32 warpSize_;
    Warps warps_;
    std::optional<u32> step_;
    /// At an event or a tick: indices into Frame::events, and their blocks and threads. `none` is every thread.
    std::vector<u32> now_;
    std::set<std::pair<u32, u32>> actors_;
    /// Of the longest index, in type of size 1.
    double indexWidth_ = 0;
    QString activeMeaning_ = "active, with the indices it touches";
};

void ThreadsContent::draw(Sheet& sheet) const {
    if (sheet.pass() == 0)
        sheet.notice("Pass 0 is the input, so no threads run yet.");
    else
        WarpTable(sheet, *this).draw();
}

} // namespace

GatheredContent gatherThreads(const Gathering& gathering) {
    const ViewRequest& request = gathering.data.request;
    const Frame& frame =
        gathering.takeFrame(viewportFor(request.range, gathering.size().width()), Logging::AtLeastOneBlock);
    auto content = std::make_shared<ThreadsContent>();
    const auto handled = std::ranges::find_if(frame.events, [&](const Event& event) {
        return request.selected != none && event.value == request.selected &&
               frame.buffers[event.buffer].info.content != Content::Table;
    });
    if (handled != frame.events.end())
        content->selectedEvent = static_cast<u32>(handled - frame.events.begin());
    if (frame.blocks.empty())
        return content;
    const Warps warps{frame, hardwareWarp};
    const Range first = warps.around(warps.ofEvent(content->selectedEvent), mostWarpRows);
    for (u32 warp = first.begin; warp < first.end; ++warp)
        content->prepared[warp] = warps.analyse(warp, std::nullopt);
    return content;
}

} // namespace sortscope
