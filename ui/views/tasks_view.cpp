// Tasks: the tree of ranges, a depth to a row, each task under the indices that it covers.

#include "ui/views/common/gather.h"
#include "ui/views/common/keys.h"
#include "ui/views/common/strays.h"
#include "ui/views/common/summary.h"

#include <algorithm>

namespace sortscope {
namespace {

struct TasksContent : ViewContent {
    Viewport viewport;
    std::shared_ptr<const TaskTree> tree;
    /// The array after the pass.
    Row keys;
    u32 selectedAt = none;

    void draw(Sheet& sheet) const override;
};

class TaskRows {
public:
    TaskRows(Sheet& sheet, const TasksContent& content)
        : sheet_(sheet), tree_(*content.tree), plot_(sheet.area), selectedAt_(content.selectedAt) {
        u32 depths = 0;
        u32 focus = 0;
        for (const TaskQueue& queue : tree_.queues) {
            depths = greater(depths, queue.depth + 1);
            if (std::ranges::find(sorters_, queue.sorter) == sorters_.end())
                sorters_.push_back(queue.sorter);
            if (queue.passes.contains(sheet.pass()))
                focus = queue.depth;
        }
        const QRectF ruler = takeTop(plot_, 14, 2);
        names_ = takeLeft(plot_, 52);
        queues_ = takeRight(plot_, plot_.width() >= 600 ? std::min(plot_.width() * 0.28, 290.0) : 0, 10);
        axis_ = Slots(plot_, content.viewport.range);
        drawRuler(sheet, axis_, axis_.span(axis_.range, ruler));
        addLabel(sheet.scene, {queues_.left(), ruler.top(), queues_.width(), ruler.height()},
                 sheet.outline.program ? "launches" : "queues", {11, sheet.theme.muted});
        if (plot_.height() >= 26.0 * depths + 50)
            drawKeys(content.keys, takeTop(plot_, std::min(plot_.height() * 0.16, 56.0), 8));
        const u32 count = greater(1, static_cast<u32>(plot_.height() / 12));
        shown_ = windowAround(focus, count, {0, depths}, count / 2);
        pitch_ = std::min(plot_.height() / shown_.size(), 130.0);
        gap_ = pitch_ >= 26 ? pitch_ * 0.32 : 2;
        sheet.scene.axis = {plot_, axis_.range};
        if (shown_.size() < depths)
            sheet.remark(QStringLiteral("depths %1 to %2 of %3").arg(shown_.begin).arg(shown_.end - 1).arg(depths - 1));
    }

    void draw() {
        for (u32 depth = shown_.begin; depth < shown_.end; ++depth)
            drawDepth(depth);
        for (const Task& task : tree_.tasks)
            if (const TaskQueue& queue = tree_.queues[task.queue]; shown_.contains(queue.depth) && isKnown(queue))
                drawTask(task, queue);
        for (const std::string& sorter : sorters_)
            sheet_.explain(Swatch::Fill, colorOf(sorter), initialOf(sorter) + "  " + qs(sorter));
        sheet_.explain(Swatch::Fill, sheet_.theme.wash(sheet_.theme.muted, 0.3), "pale: done");
        sheet_.explain(Swatch::Outline, sheet_.theme.muted, "hollow: waiting");
    }

private:
    QRectF rowOf(u32 depth) const {
        return {plot_.left(), plot_.top() + (depth - shown_.begin) * pitch_, plot_.width(), pitch_ - gap_};
    }
    bool isKnown(const TaskQueue& queue) const {
        return !sheet_.state.hideFuture || queue.queuedBy < sheet_.pass() + (sheet_.beats.moves == 1);
    }
    static QString initialOf(const std::string& sorter) { return qs(sorter).left(1).toUpper(); }

    QColor colorOf(const std::string& sorter) const {
        const Theme& colors = sheet_.theme;
        const std::array choices = {colors.focus, colors.settled, colors.shared, colors.selection, colors.action};
        return choices[(std::ranges::find(sorters_, sorter) - sorters_.begin()) % choices.size()];
    }

    void drawKeys(const Row& row, const QRectF& band) {
        addLabel(sheet_.scene, {names_.left(), band.top(), names_.width() - 4, band.height()}, "keys",
                 {12, sheet_.theme.muted});
        if (sheet_.state.hideFuture && sheet_.beats.moves < 1)
            return;
        if (row.summary)
            drawSummary(sheet_, band, *row.summary, *row.summary, 1, SummaryStyle::Bars);
        const int size = sheet_.labels.typeFor({axis_.pitch(), band.height()}, 16);
        const double inset = axis_.pitch() >= 8 ? 0.5 : 0;
        for (u32 cell = 0; cell < row.values.size(); ++cell)
            drawKeyCell(sheet_, axis_.cell(row.range.begin + cell, band).adjusted(inset, 0, -inset, 0),
                        row.values[cell], size);
        markStrays(sheet_, band, row, 1);
    }

    void drawDepth(u32 depth) {
        std::vector<std::pair<std::string, u64>> totals;
        bool current = false;
        u32 folded = 0;
        for (const TaskQueue& queue : tree_.queues) {
            if (queue.depth != depth || !isKnown(queue))
                continue;
            // A user's program has a queue for each launch.
            const auto known = std::ranges::find(totals, queue.sorter, &decltype(totals)::value_type::first);
            (known == totals.end() ? totals.emplace_back(queue.sorter, 0) : *known).second += queue.total;
            current = current || queue.passes.contains(sheet_.pass());
            folded += queue.folded;
        }
        QStringList contents;
        for (const auto& [sorter, total] : totals)
            contents << grouped(total) + u'×' + u' ' + qs(sorter);
        const QRectF row = rowOf(depth);
        const TextStyle style{11, current ? sheet_.theme.ink : sheet_.theme.muted, Align::Left,
                              current ? Face::Bold : Face::Regular};
        const double lineHeight = std::max(row.height(), 11.0);
        const double top = row.center().y() - lineHeight / 2;
        addWholeLabel(sheet_.scene, {names_.left(), top, names_.width() - 4, lineHeight},
                      "depth " + QString::number(depth), style);
        if (queues_.width() > 0)
            addWholeLabel(sheet_.scene, {queues_.left(), top, queues_.width(), lineHeight},
                          elided(contents.join(", "), style.face, style.size, queues_.width()), style);
        if (folded > 0) {
            addLine(sheet_.scene, {row.left(), row.center().y()}, {row.right(), row.center().y()},
                    {current ? sheet_.theme.muted : sheet_.theme.faint, 0.5, true});
            sheet_.explain(Swatch::DashedLine, sheet_.theme.faint, "narrow tasks left out: zoom in");
        }
    }

    void drawTask(const Task& task, const TaskQueue& queue) {
        const Theme& colors = sheet_.theme;
        QRectF box = axis_.span(task.range, rowOf(queue.depth));
        const double inset = box.width() >= 16 ? 1 : box.width() >= 4 ? 0.5 : 0;
        box.adjust(inset, 0, -inset, 0);
        const bool running = queue.passes.contains(sheet_.pass());
        const bool done = !running && queue.passes.begin <= sheet_.pass();
        const double queued = queue.queuedBy < sheet_.pass()    ? 1
                              : queue.queuedBy == sheet_.pass() ? sheet_.beats.moves
                                                                : 0;
        const QColor color = colorOf(queue.sorter);
        const QColor line = mix(colors.rule, color, queued);
        const bool hollow = !running && !done && box.width() >= 8 && tree_.tasks.size() <= 300;
        const QColor fill = running  ? color
                            : done   ? colors.wash(color, 0.3)
                            : hollow ? colors.background
                                     : colors.wash(line, 0.4);
        if (task.parent != none && gap_ > 2 && box.width() >= 8)
            drawLink(task, box, queued);
        sheet_.scene.add(Box{box, fill, 0, hollow ? Pen{line, 1.5} : Pen()});

        const QColor ink = running ? Theme::inkOn(fill) : mix(colors.muted, colors.ink, queued);
        const QString length = grouped(task.range.size());
        const int size = box.height() >= 40 ? 14 : 11;
        for (const QString& text :
             {qs(queue.sorter) + ", " + length, initialOf(queue.sorter) + u' ' + length, initialOf(queue.sorter)})
            if (box.width() < 8 || (textWidth(text, Face::Bold, size) + labelGap * size <= box.width() &&
                                    addWholeLabel(sheet_.scene, box.adjusted(2, 0, -2, 0), text,
                                                  {size, ink, Align::Centre, running ? Face::Bold : Face::Regular})))
                break;
        if (running && task.range.contains(selectedAt_)) {
            drawSelection(sheet_, box);
            sheet_.explain(Swatch::Outline, colors.selection, "holds " + sheet_.labels.text(sheet_.selected()));
        }
        sheet_.region(box, {.pass = queue.passes.empty() ? none : queue.passes.begin, .task = task.range});
    }

    void drawLink(const Task& task, const QRectF& box, double queued) {
        const Task& parent = tree_.tasks[task.parent];
        const u32 depth = tree_.queues[parent.queue].depth;
        if (!shown_.contains(depth))
            return;
        const QRectF above = axis_.span(parent.range, rowOf(depth));
        addLine(sheet_.scene, {above.center().x(), above.bottom()}, {box.center().x(), box.top()},
                {mix(sheet_.theme.rule, sheet_.theme.muted, queued), strokeAmong(tree_.tasks.size() / 2, 1.2)});
    }

    Sheet& sheet_;
    const TaskTree& tree_;
    QRectF plot_;
    u32 selectedAt_;
    QRectF names_;
    QRectF queues_;
    Slots axis_;
    std::vector<std::string> sorters_;
    Range shown_;
    double pitch_ = 0;
    double gap_ = 0;
};

void TasksContent::draw(Sheet& sheet) const {
    if (!sheet.outline.can.showTasks && sheet.outline.program)
        sheet.notice("No kernel of this program launches another, so there are no tasks.");
    else if (!sheet.outline.can.showTasks)
        sheet.notice("This algorithm has no tasks: every pass works on the whole array. The quicksorts and the "
                     "top-down merge have a tree of them.");
    else if (tree->queues.empty())
        sheet.notice("These keys need no tasks.");
    else
        TaskRows(sheet, *this).draw();
}

} // namespace

GatheredContent gatherTasks(const Gathering& gathering) {
    const ViewRequest& request = gathering.data.request;
    auto content = std::make_shared<TasksContent>();
    content->viewport = {.range = request.range,
                         .columns = static_cast<u32>(std::clamp(gathering.size().width() / 3, 128.0, 400.0))};
    const auto* previous = gathering.previousContent<TasksContent>();
    content->tree = previous && previous->viewport == content->viewport
                        ? previous->tree
                        : std::make_shared<const TaskTree>(gathering.run.tasks(content->viewport));
    content->keys = gathering.run.row(request.pass, viewportFor(request.range, gathering.size().width() * 0.7, 1, 32),
                                      gathering.progress);
    if (request.selected != none)
        content->selectedAt = gathering.run.locate(request.pass, request.selected, gathering.progress);
    return content;
}

} // namespace sortscope
