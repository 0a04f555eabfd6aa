#include "ui/export/writers.h"
#include "ui/views/array/heat_map.h"
#include "ui/views/array/parts.h"

#include <gif_lib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <span>

namespace sortscope {
namespace {

constexpr int gifFramesPerSecond = 20;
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
        for (const QColor color : {colors.faint, colors.muted})
            addWashes(color, 6);
        for (const QColor color : {colors.focus, colors.action, colors.selection, colors.settled, colors.shared})
            addWashes(color, 12);
        for (int step = 0; step < 58; ++step)
            add(colors.key(step / 57.0F));
        for (int step = 0; step < 12; ++step)
            addWashes(colors.wash(colors.key(step / 11.0F), 5.0 / 6), 5);
        // Flat areas show a wrong tint most: the cells of tables, and the keys that a buffer no longer needs.
        for (u32 step = 1; step <= 12; ++step)
            add(heatBehindNumber(colors, step, 12));
        for (int step = 0; step < 24; ++step)
            add(mix(colors.panel, colors.key(step / 23.0F), staleStrength));
    }

    ColorMapObject map() { return {256, 8, false, entries_.data()}; }

    /// Any thread may ask.
    u8 indexOf(QRgb pixel) {
        std::atomic<u8>& slot = nearest_[(qRed(pixel) >> 1) << 14 | (qGreen(pixel) >> 1) << 7 | qBlue(pixel) >> 1];
        u8 known = ~slot.load(std::memory_order_relaxed);
        if (known == unchanged) {
            // All the colours of a slot must give the same, whichever comes first.
            pixel |= 0x010101;
            const auto distance = [pixel](const GifColorType& entry) {
                const int red = entry.Red - qRed(pixel);
                const int green = entry.Green - qGreen(pixel);
                const int blue = entry.Blue - qBlue(pixel);
                return 3 * red * red + 4 * green * green + 2 * blue * blue;
            };
            known = static_cast<u8>(
                std::ranges::min_element(entries_.begin(), entries_.begin() + count_, {}, distance) - entries_.begin());
            slot.store(~known, std::memory_order_relaxed);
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
    /// By seven bits of each channel, the complement of an index. It is filled as colours turn up.
    std::vector<std::atomic<u8>> nearest_ = std::vector<std::atomic<u8>>(1 << 21);
};

const QRgb* pixelsOfRow(const QImage& image, int row) {
    return reinterpret_cast<const QRgb*>(image.constScanLine(row));
}

/// Where two frames differ, and at least one pixel.
QRect changedPart(const QImage& before, const QImage& after) {
    if (before.isNull())
        return after.rect();
    QRect changed;
    for (int row = 0; row < after.height(); ++row) {
        const std::span then(pixelsOfRow(before, row), after.width());
        const std::span now(pixelsOfRow(after, row), after.width());
        if (std::ranges::equal(then, now))
            continue;
        const auto left = std::mismatch(now.begin(), now.end(), then.begin()).first - now.begin();
        const auto right = now.rend() - std::mismatch(now.rbegin(), now.rend(), then.rbegin()).first;
        changed |= QRect(static_cast<int>(left), row, static_cast<int>(right - left), 1);
    }
    return changed.isEmpty() ? QRect(0, 0, 1, 1) : changed;
}

/// Every frame is compressed on its own, so each gets a writer, and the pieces are joined.
class GifWriter {
public:
    GifWriter(QSize size, Palette& palette) : palette_(palette), gif_(EGifOpen(&bytes_, write, nullptr)) {
        if (!gif_)
            throw std::bad_alloc();
        EGifSetGifVersion(gif_.get(), true);
        const ColorMapObject map = palette_.map();
        check(EGifPutScreenDesc(gif_.get(), size.width(), size.height(), 8, 0, &map));
    }

    QByteArray header() {
        constexpr std::array<u8, 3> loopForever = {1, 0, 0};
        check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
        check(EGifPutExtensionBlock(gif_.get(), loopForever.size(), loopForever.data()));
        check(EGifPutExtensionTrailer(gif_.get()));
        return std::exchange(bytes_, {});
    }

    QByteArray frame(const QImage& last, const QImage& image, int hundredths) {
        bytes_.clear();
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchanged};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        const QRect changed = changedPart(last, image);
        check(
            EGifPutImageDesc(gif_.get(), changed.x(), changed.y(), changed.width(), changed.height(), false, nullptr));
        std::vector<GifPixelType> line(changed.width());
        for (int row = changed.top(); row <= changed.bottom(); ++row) {
            const QRgb* now = pixelsOfRow(image, row) + changed.x();
            const QRgb* then = last.isNull() ? nullptr : pixelsOfRow(last, row) + changed.x();
            for (std::size_t x = 0; x < line.size(); ++x)
                line[x] = then && then[x] == now[x] ? unchanged : palette_.indexOf(now[x]);
            check(EGifPutLine(gif_.get(), line.data(), changed.width()));
        }
        return std::exchange(bytes_, {});
    }

    QByteArray trailer() {
        gif_.reset();
        return bytes_;
    }

private:
    struct Closer {
        void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
    };

    static int write(GifFileType* gif, const GifByteType* bytes, int count) {
        static_cast<QByteArray*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
        return count;
    }

    void check(int status) const {
        if (status != GIF_OK)
            throw SystemError(std::string("cannot make a GIF: ") + GifErrorString(gif_->Error));
    }

    Palette& palette_;
    QByteArray bytes_;
    std::unique_ptr<GifFileType, Closer> gif_;
};

} // namespace

void writeGif(Storyboard& storyboard, Range pages, OutputFile& file) {
    const QSize size = storyboard.request().size;
    Palette palette(theme(storyboard.request().look.theme));
    GifWriter whole(size, palette);
    file.write(whole.header().toStdString());
    std::shared_future<QImage> latest;
    const auto encoder = [&](Scene scene, int frames) {
        const auto paint = std::make_shared<std::packaged_task<QImage()>>(std::bind_front(pixelsOf, std::move(scene)));
        const std::shared_future<QImage> last = std::exchange(latest, paint->get_future());
        return [&palette, size, frames, paint, last, own = latest] {
            (*paint)();
            return GifWriter(size, palette)
                .frame(last.valid() ? last.get() : QImage(), own.get(), frames * 100 / gifFramesPerSecond);
        };
    };
    playFrames(storyboard, pages, gifFramesPerSecond, encoder,
               [&](const QByteArray& frame, int /*frames*/) { file.write(frame.toStdString()); });
    file.write(whole.trailer().toStdString());
}

} // namespace sortscope
