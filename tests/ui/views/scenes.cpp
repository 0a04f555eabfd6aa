#include "tests/ui/views/scenes.h"

#include "tests/support/harness.h"

#include <QDebug>

#include <algorithm>
#include <cmath>
#include <map>

namespace sortscope::test {
namespace {

/// The whole pass, a step in its middle, an event and a tick of that, and those of findings.
std::vector<Cursor> cursorsWithin(const ViewData& data) {
    std::vector<Cursor> cursors = {{data.request.pass}};
    if (data.frame && !data.frame->steps.empty()) {
        const auto step = static_cast<u32>(data.frame->steps.size() / 2);
        cursors.push_back({data.request.pass, step});
        cursors.push_back({data.request.pass, step, data.frame->steps[step].events.size() / 2});
        cursors.push_back({data.request.pass, step, std::nullopt, 1});
    }
    for (const FindingMark& mark : data.frame ? data.frame->findings : std::vector<FindingMark>())
        if (mark.event != none)
            cursors.push_back(cursorAt(*data.frame, mark.event));
    return cursors;
}

} // namespace

Cursor cursorAt(const Frame& frame, u32 event) {
    const u32 step = frame.events[event].step;
    return {frame.pass, step, event - frame.steps[step].events.begin};
}

BuiltInRun runOf(const std::string& algorithm, Dataset data, Settings settings, bool descending) {
    return {{std::make_shared<Dataset>(std::move(data)), algorithm, std::move(settings), descending},
            backendUnderTest()};
}

BuiltInRun runOf(const std::string& algorithm, std::vector<std::int32_t> keys, Settings settings) {
    return runOf(algorithm, Dataset{std::move(keys)}, std::move(settings));
}

Scene sceneOf(Run& run, ViewKind kind, const ViewState& state, ViewRequest request) {
    request.kind = kind;
    request.pass = state.cursor.pass;
    if (request.size.isEmpty())
        request.size = {1280, 720};
    return buildScene(*gatherView(run, request), state);
}

QStringList textsOf(const Scene& scene) {
    QStringList texts;
    for (const Text& text : shapesOf<Text>(scene))
        texts << text.text;
    return texts;
}

double shareThatDiffers(const QImage& a, const QImage& b, int tolerance) {
    if (a.size() != b.size() || a.isNull())
        return 1;
    int count = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x)
            count += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > tolerance;
    return 1.0 * count / (a.width() * a.height());
}

QString layoutFault(const Scene& scene, bool textsMayCross) {
    std::vector<std::pair<QRectF, QString>> texts;
    for (const Shape& shape : scene.shapes) {
        const QRectF bounds = boundsOf(shape);
        const auto* text = std::get_if<Text>(&shape);
        const bool inside =
            bounds.left() >= -0.01 && bounds.top() >= -0.01 && bounds.right() <= scene.size.width() + 0.01 &&
            bounds.bottom() <= scene.size.height() + 0.01 && bounds.width() >= 0 && bounds.height() >= 0;
        if (!inside)
            return QStringLiteral("shape of kind %1 %2 is cut off at %3")
                .arg(shape.index())
                .arg(text ? text->text : "", QDebug::toString(bounds));
        if (text && text->color.alpha() > 0)
            texts.emplace_back(bounds.adjusted(0.1, 0.1 * text->size, -0.1, -0.1 * text->size), text->text);
    }
    std::ranges::sort(texts, {}, [](const auto& text) { return text.first.left(); });
    for (auto first = texts.begin(); first != texts.end() && !textsMayCross; ++first)
        for (auto second = first + 1; second != texts.end() && second->first.left() < first->first.right(); ++second)
            if (first->first.intersects(second->first))
                return QStringLiteral("'%1' overlaps '%2' at %3")
                    .arg(first->second, second->second, QDebug::toString(first->first));
    return {};
}

QString labelFault(const Scene& scene) {
    struct Label {
        Text text;
        QRectF bounds;
    };
    std::map<int, std::vector<Label>> rows;
    Label* previous = nullptr;
    for (const Text& text : shapesOf<Text>(scene)) {
        // The tag of an equal key is a subscript, and part of its label.
        if (previous && previous->text.align == Align::Right && text.align == Align::Left &&
            text.anchor.x() == previous->text.anchor.x()) {
            previous->bounds |= text.bounds();
            previous->text.align = Align::Centre;
        } else if (text.color.alpha() > 0) {
            previous = &rows[qRound(text.anchor.y() * 4)].emplace_back(Label{text, text.bounds()});
        }
    }
    // What stands beside the plot is no part of its rows.
    const auto inPlot = [&](const Label& label) { return label.bounds.center().x() <= scene.axis.rect.right(); };
    for (auto& [y, row] : rows) {
        std::ranges::sort(row, {}, [](const Label& label) { return label.bounds.left(); });
        for (std::size_t index = 1; index < row.size(); ++index) {
            const Label& a = row[index - 1];
            const Label& b = row[index];
            const bool alike = a.text.align == Align::Centre && b.text.align == Align::Centre && inPlot(a) == inPlot(b);
            const char* fault = alike && a.text.size != b.text.size ? "differ in size"
                                : b.bounds.left() - a.bounds.right() < 0.35 * std::min(a.text.size, b.text.size)
                                    ? "run together"
                                    : nullptr;
            if (fault)
                return QStringLiteral("'%1' and '%2' %3 at %4")
                    .arg(a.text.text, b.text.text, fault, QDebug::toString(a.bounds));
        }
    }
    return {};
}

QString faultAtAnyCursor(const ViewData& data, ViewState state) {
    for (const Cursor& cursor : cursorsWithin(data)) {
        for (const double phase : {pairsShownPhase, 0.7, 1.0}) {
            state.cursor = cursor;
            state.phase = phase;
            const Scene scene = buildScene(data, state);
            // Labels that travel with their keys pass each other.
            QString fault = scene.shapes.empty() ? "nothing is drawn" : layoutFault(scene, phase == 0.7);
            if (fault.isEmpty() && phase == 1 && data.request.kind != ViewKind::Source)
                fault = labelFault(scene);
            if (!fault.isEmpty())
                return QStringLiteral("%1 at %2x%3, %4, phase %5: %6")
                    .arg(QString::fromUtf8(viewInfo(data.request.kind).name.data()))
                    .arg(data.request.size.width())
                    .arg(data.request.size.height())
                    .arg(scene.title)
                    .arg(phase)
                    .arg(fault);
        }
    }
    return {};
}

} // namespace sortscope::test
