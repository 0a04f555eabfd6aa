#include "ui/course/wire_editor.h"

#include "ui/scene/marks.h"
#include "ui/scene/painter.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollArea>

#include <algorithm>

namespace sortscope {
namespace {

/// At each end of the wires, for the failing input and what becomes of it.
constexpr double bitsWidth = 44;
constexpr double editorMargin = 22;
constexpr double leastWirePitch = 14;
constexpr double widestWirePitch = 56;
constexpr double leastColumnPitch = 14;

} // namespace

WireEditor::WireEditor(const Look& look) : look_(look) {
    connect(&look, &Look::themeChanged, this, qOverload<>(&QWidget::update));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Wire diagram");
    setAccessibleDescription("Arrow keys move, Space on two wires adds a comparator, and Delete removes one.");
}

void WireEditor::setNetwork(Network network, bool oneBased) {
    network_ = std::move(network);
    oneBased_ = oneBased;
    verdict_.reset();
    anchor_.reset();
    u32 columns = 0;
    for (const auto& layer : network_.layers)
        columns += packColumns(layer).count + 1;
    setMinimumSize(qRound(2 * bitsWidth + (columns + 6) * leastColumnPitch),
                   qRound(2 * editorMargin + network_.wires * leastWirePitch));
    cursor_ = {lesser(cursor_.place, static_cast<u32>(currentGeometry().places.size()) - 1),
               lesser(cursor_.wire, network_.wires - 1)};
    update();
}

void WireEditor::setVerdict(Verdict verdict) {
    verdict_ = std::move(verdict);
    update();
}

void WireEditor::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintScene(painter, build());
}

WireEditor::Geometry WireEditor::currentGeometry() const {
    Scene unused;
    return draw(unused);
}

WireEditor::Geometry WireEditor::draw(Scene& scene) const {
    const Theme& colors = look_.colors();
    scene.size = size();
    scene.background = colors.background;
    const QRectF bounds = QRectF(rect()).adjusted(bitsWidth, editorMargin, -bitsWidth, -editorMargin);
    const QRectF space = centredWithin(
        bounds.center(), {bounds.width(), std::min(bounds.height(), network_.wires * widestWirePitch)}, bounds);
    const auto neverSwaps = [&](u32 layer, WirePair pair) {
        return verdict_ && std::ranges::count(verdict_->neverSwap, ComparatorPlace{layer, pair}) > 0;
    };
    Geometry geometry{drawNetwork(scene, space, network_, colors, oneBased_ ? 1 : 0, neverSwaps)};

    for (u32 layer = 0; layer < network_.depth(); ++layer)
        for (std::size_t i = 0; i < network_.layers[layer].size(); ++i)
            geometry.comparators.push_back({geometry.diagram.comparatorX[layer][i], network_.layers[layer][i]});
    std::ranges::stable_sort(geometry.comparators, {}, &Placed::x);
    double previous = geometry.diagram.rect.left();
    for (const Placed& comparator : geometry.comparators) {
        if (comparator.x > previous)
            geometry.places.insert(geometry.places.end(), {(previous + comparator.x) / 2, comparator.x});
        previous = comparator.x;
    }
    geometry.places.push_back(geometry.diagram.layers.back().center().x());
    return geometry;
}

Scene WireEditor::build() const {
    Scene scene;
    const Geometry geometry = draw(scene);
    const WireDiagram& diagram = geometry.diagram;
    drawBits(scene, diagram);
    if (!cursorShown_ && !anchor_)
        return scene;

    const Theme& colors = look_.colors();
    const double x = geometry.places[cursor_.place];
    if (anchor_) {
        drawComparator(scene, x, diagram.wireY(lesser(*anchor_, cursor_.wire)),
                       diagram.wireY(greater(*anchor_, cursor_.wire)), {colors.focus, 2, true}, 4);
    } else if (const auto index = comparatorAtCursor(geometry)) {
        const WirePair pair = geometry.comparators[*index].pair;
        drawComparator(scene, x, diagram.wireY(pair.first), diagram.wireY(pair.last), {colors.action, 3}, 4);
        const QPointF middle(x, (diagram.wireY(pair.first) + diagram.wireY(pair.last)) / 2);
        addBadge(scene, QRectF(middle - QPointF(9, 9), QSizeF(18, 18)), "\u00D7", 14, colors.action);
        return scene;
    }
    scene.add(Disc{{x, diagram.wireY(cursor_.wire)}, 7, {}, {colors.focus, 2}});
    return scene;
}

void WireEditor::drawBits(Scene& scene, const WireDiagram& diagram) const {
    if (!verdict_ || !verdict_->counterexample)
        return;
    const Theme& colors = look_.colors();
    const std::vector<u32>& input = *verdict_->counterexample;
    const std::vector<u32> output = applyNetwork(network_, input);
    const auto zeros = static_cast<u32>(std::count(input.begin(), input.end(), 0));
    const double side = std::min(22.0, diagram.rect.height() / diagram.wires - 1);
    for (const bool isOutput : {false, true}) {
        const double x = isOutput ? scene.size.width() - bitsWidth / 2 : bitsWidth / 2;
        scene.add(Text{{x, diagram.rect.top() - 9}, isOutput ? "out" : "in", 12, colors.muted, Align::Centre});
        for (u32 wire = 0; wire < diagram.wires; ++wire) {
            const u32 bit = (isOutput ? output : input)[wire];
            const QRectF rect(x - side / 2, diagram.wireY(wire) - side / 2, side, side);
            addBadge(scene, rect, QString::number(bit), std::min(13, qRound(side * 0.75)), colors.key(float(bit)));
            if (isOutput && bit != (wire < zeros ? 0 : 1))
                scene.add(Box{rect.adjusted(-2, -2, 2, 2), {}, side / 2, {colors.action, 2.5}});
        }
    }
}

std::optional<std::size_t> WireEditor::comparatorAtCursor(const Geometry& geometry) const {
    for (std::size_t i = 0; i < geometry.comparators.size(); ++i) {
        const auto [x, pair] = geometry.comparators[i];
        if (x == geometry.places[cursor_.place] && lesser(pair.first, pair.last) <= cursor_.wire &&
            cursor_.wire <= greater(pair.first, pair.last))
            return i;
    }
    return std::nullopt;
}

void WireEditor::pointAt(QPointF point) {
    const Geometry geometry = currentGeometry();
    const QRectF& rect = geometry.diagram.rect;
    cursor_.wire = static_cast<u32>(
        std::clamp((point.y() - rect.top()) / rect.height() * network_.wires, 0.0, network_.wires - 1.0));
    // A column is only hit from close by, since a click on it removes a comparator.
    for (u32 place = 0; !anchor_; place += 2) {
        const bool isLast = place + 1 == geometry.places.size();
        if (isLast || point.x() <= geometry.places[place + 1] + 5) {
            cursor_.place = !isLast && point.x() >= geometry.places[place + 1] - 5 ? place + 1 : place;
            break;
        }
    }
    cursorShown_ = true;
    update();
}

void WireEditor::activate(bool reversed) {
    const Geometry geometry = currentGeometry();
    std::vector<WirePair> sequence;
    sequence.reserve(geometry.comparators.size());
    for (const Placed& comparator : geometry.comparators)
        sequence.push_back(comparator.pair);
    const auto anchor = std::exchange(anchor_, std::nullopt);
    update();
    if (anchor && *anchor != cursor_.wire) {
        const auto before =
            std::ranges::lower_bound(geometry.comparators, geometry.places[cursor_.place], {}, &Placed::x) -
            geometry.comparators.begin();
        const u32 top = lesser(*anchor, cursor_.wire);
        const u32 bottom = greater(*anchor, cursor_.wire);
        sequence.insert(sequence.begin() + before, reversed ? WirePair{bottom, top} : WirePair{top, bottom});
        const bool atEnd = cursor_.place + 1 == geometry.places.size();
        emit edited(sequence);
        if (atEnd)
            cursor_.place = static_cast<u32>(currentGeometry().places.size()) - 1;
    } else if (const auto index = comparatorAtCursor(geometry); index && !anchor) {
        sequence.erase(sequence.begin() + static_cast<std::ptrdiff_t>(*index));
        emit edited(sequence);
    } else if (!anchor) {
        anchor_ = cursor_.wire;
    }
}

void WireEditor::mouseMoveEvent(QMouseEvent* event) {
    pointAt(event->position());
}

void WireEditor::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    pointAt(event->position());
    activate(event->modifiers().testFlag(Qt::ShiftModifier));
}

/// Ends a drag from one wire to another.
void WireEditor::mouseReleaseEvent(QMouseEvent* event) {
    pointAt(event->position());
    if (anchor_ && *anchor_ != cursor_.wire)
        activate(event->modifiers().testFlag(Qt::ShiftModifier));
}

void WireEditor::leaveEvent(QEvent* /*event*/) {
    cursorShown_ = false;
    update();
}

void WireEditor::keyPressEvent(QKeyEvent* event) {
    const Geometry geometry = currentGeometry();
    const auto lastPlace = static_cast<u32>(geometry.places.size()) - 1;
    switch (event->key()) {
    case Qt::Key_Left: cursor_.place -= lesser(cursor_.place, 1); break;
    case Qt::Key_Right: cursor_.place = lesser(cursor_.place + 1, lastPlace); break;
    case Qt::Key_Up: cursor_.wire -= lesser(cursor_.wire, 1); break;
    case Qt::Key_Down: cursor_.wire = lesser(cursor_.wire + 1, network_.wires - 1); break;
    case Qt::Key_Home: cursor_.place = 0; break;
    case Qt::Key_End: cursor_.place = lastPlace; break;
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter: activate(event->modifiers().testFlag(Qt::ShiftModifier)); break;
    case Qt::Key_Delete:
    case Qt::Key_Backspace:
        if (!anchor_ && comparatorAtCursor(geometry))
            activate(false);
        break;
    default:
        if (event->key() != Qt::Key_Escape || !anchor_)
            return QWidget::keyPressEvent(event);
        anchor_.reset();
    }
    cursorShown_ = true;
    update();
    if (auto* scroll = parentWidget() ? qobject_cast<QScrollArea*>(parentWidget()->parentWidget()) : nullptr)
        scroll->ensureVisible(qRound(currentGeometry().places[cursor_.place]),
                              qRound(geometry.diagram.wireY(cursor_.wire)));
}

} // namespace sortscope
