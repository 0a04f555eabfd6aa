#include "tests/ui/views/scenes.h"

#include "tests/support/harness.h"

#include <QDebug>

#include <algorithm>
#include <cmath>

namespace sortscope::test {

Run runOf(const std::string& algorithm, Dataset data, Settings settings, bool descending) {
    return {{std::make_shared<Dataset>(std::move(data)), algorithm, std::move(settings), descending},
            backendUnderTest()};
}

Run runOf(const std::string& algorithm, std::vector<std::int32_t> keys, Settings settings) {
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

} // namespace sortscope::test
