// The frames of an animation.

#include "core/base/in_order.h"
#include "ui/export/writers.h"

#include <algorithm>

namespace sortscope {

void playFrames(Storyboard& storyboard, Range pages, int framesPerSecond, const FrameEncoder& encoder,
                const std::function<void(const QByteArray&, int)>& take) {
    // The part of each pass's time for which its result stands still.
    constexpr double restingShare = 0.25;
    const int frames = std::max(1, qRound(storyboard.request().seconds * framesPerSecond));
    const int moving = std::max(1, qRound(frames * (1 - restingShare)));
    InOrder<std::pair<QByteArray, int>> encoded(paintersFor(storyboard.request().size));
    for (u32 page = pages.begin; page < pages.end; ++page) {
        const int first = storyboard.isStill(page) ? moving : 1;
        for (int frame = first; frame <= moving; ++frame) {
            storyboard.report(u64{page - pages.begin} * moving + frame - 1, u64{pages.size()} * moving);
            const int rest = frames - moving + (first - 1) + (page + 1 == pages.end ? framesPerSecond : 0);
            const int shown = frame < moving ? 1 : 1 + rest;
            encoded.add([shown, work = encoder(storyboard.scene(page, 1.0 * frame / moving), shown)] {
                return std::pair(work(), shown);
            });
            if (encoded.isFull())
                std::apply(take, encoded.takeFirst());
        }
    }
    while (!encoded.isEmpty())
        std::apply(take, encoded.takeFirst());
}

} // namespace sortscope
