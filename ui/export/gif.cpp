#include "ui/export/writers.h"

#include <QIODevice>
#include <QThreadPool>

#include <gif_lib.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>

namespace sortscope {
namespace {

constexpr int gifFramesPerSecond = 20;
constexpr std::size_t framesAhead = 8;
/// The last index of the palette stands for a pixel that has not changed.
constexpr int unchanged = 255;

/// Every colour in a scene lies between the theme's, so one palette serves all frames and none flickers.
class Palette {
public:
    explicit Palette(const Theme& colors) {
        const auto addWashes = [&](QColor color, int count) {
            for (int step = 1; step <= count; ++step)
                add(colors.wash(color, 1.0 * step / count));
        };
        for (const QColor color :
             {colors.background, colors.panel, colors.rule, QColor(Qt::white), QColor(0x101010),
              colors.wash(colors.panel, 0.5), mix(colors.panel, colors.rule, 0.45), colors.wash(colors.settled, 0.12)})
            add(color);
        addWashes(colors.ink, 20);
        for (const QColor color :
             {colors.faint, colors.muted, colors.focus, colors.action, colors.selection, colors.settled, colors.shared})
            addWashes(color, 12);
        for (int step = 0; step < 58; ++step)
            add(colors.key(step / 57.0F));
        for (int step = 0; step < 12; ++step)
            addWashes(colors.wash(colors.key(step / 11.0F), 7.0 / 8), 7);
    }

    ColorMapObject map() { return {256, 8, false, entries_.data()}; }

    u8 indexOf(QRgb pixel) {
        u8& known = nearest_[(qRed(pixel) >> 1) << 14 | (qGreen(pixel) >> 1) << 7 | qBlue(pixel) >> 1];
        if (known == unchanged) {
            const auto distance = [pixel](const GifColorType& entry) {
                const int red = entry.Red - qRed(pixel);
                const int green = entry.Green - qGreen(pixel);
                const int blue = entry.Blue - qBlue(pixel);
                return 3 * red * red + 4 * green * green + 2 * blue * blue;
            };
            known = static_cast<u8>(
                std::ranges::min_element(entries_.begin(), entries_.begin() + count_, {}, distance) - entries_.begin());
        }
        return known;
    }

private:
    void add(QColor color) {
        entries_.at(count_++) = {static_cast<u8>(color.red()), static_cast<u8>(color.green()),
                                 static_cast<u8>(color.blue())};
    }

    std::array<GifColorType, 256> entries_{};
    int count_ = 0;
    /// By seven bits of each channel, filled as colours turn up.
    std::vector<u8> nearest_ = std::vector<u8>(1 << 21, unchanged);
};

/// The rows in which two frames differ, and at least one.
std::pair<int, int> changedRows(const QImage& before, const QImage& after) {
    int top = 0;
    int bottom = after.height();
    const auto same = [&](int row) {
        return !before.isNull() &&
               std::memcmp(before.constScanLine(row), after.constScanLine(row), after.bytesPerLine()) == 0;
    };
    while (top + 1 < bottom && same(top))
        ++top;
    while (top + 1 < bottom && same(bottom - 1))
        --bottom;
    return {top, bottom};
}

class GifWriter {
public:
    GifWriter(OutputFile& file, QSize size, const Theme& colors)
        : palette_(colors), gif_(EGifOpen(&file.device(), write, nullptr)) {
        if (!gif_)
            throw std::bad_alloc();
        EGifSetGifVersion(gif_.get(), true);
        const ColorMapObject map = palette_.map();
        check(EGifPutScreenDesc(gif_.get(), size.width(), size.height(), 8, 0, &map));
        constexpr std::array<u8, 3> loopForever = {1, 0, 0};
        check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
        check(EGifPutExtensionBlock(gif_.get(), loopForever.size(), loopForever.data()));
        check(EGifPutExtensionTrailer(gif_.get()));
    }

    void add(const QImage& image, int hundredths) {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchanged};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        const auto [top, bottom] = changedRows(last_, image);
        check(EGifPutImageDesc(gif_.get(), 0, top, image.width(), bottom - top, false, nullptr));
        std::vector<GifPixelType> line(image.width());
        for (int row = top; row < bottom; ++row) {
            const auto* now = reinterpret_cast<const QRgb*>(image.constScanLine(row));
            const auto* then = last_.isNull() ? nullptr : reinterpret_cast<const QRgb*>(last_.constScanLine(row));
            for (std::size_t x = 0; x < line.size(); ++x)
                line[x] = then && then[x] == now[x] ? unchanged : palette_.indexOf(now[x]);
            check(EGifPutLine(gif_.get(), line.data(), image.width()));
        }
        last_ = image;
    }

private:
    struct Closer {
        void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
    };

    /// A write that fails is reported when the file is committed, with its cause.
    static int write(GifFileType* gif, const GifByteType* bytes, int count) {
        static_cast<QIODevice*>(gif->UserData)->write(reinterpret_cast<const char*>(bytes), count);
        return count;
    }

    void check(int status) const {
        if (status != GIF_OK)
            throw SystemError(std::string("cannot make a GIF: ") + GifErrorString(gif_->Error));
    }

    Palette palette_;
    std::unique_ptr<GifFileType, Closer> gif_;
    QImage last_;
};

} // namespace

void writeGif(Storyboard& storyboard, Range pages, OutputFile& file) {
    GifWriter writer(file, storyboard.request().size, theme(storyboard.request().look.theme));
    // Compressing a frame takes as long as drawing the next, so one thread follows a few frames behind.
    std::deque<std::future<void>> waiting;
    QThreadPool compressor;
    compressor.setMaxThreadCount(1);
    const auto waitUntilLeft = [&](std::size_t frames) {
        for (; waiting.size() > frames; waiting.pop_front())
            waiting.front().get();
    };
    playFrames(storyboard, pages, gifFramesPerSecond, [&](const QImage& image, int frames) {
        const auto task = std::make_shared<std::packaged_task<void()>>(
            [&writer, image, frames] { writer.add(image, frames * 100 / gifFramesPerSecond); });
        waiting.push_back(task->get_future());
        compressor.start([task] { (*task)(); });
        if (waiting.size() > framesAhead)
            waitUntilLeft(framesAhead / 2);
    });
    waitUntilLeft(0);
}

} // namespace sortscope
