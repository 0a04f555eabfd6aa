// MP4 through ffmpeg.

#include "ui/export/writers.h"

#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <algorithm>

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

namespace sortscope {
namespace {

constexpr int videoFramesPerSecond = 30;

QSize evenSize(QSize size) {
    return {size.width() + size.width() % 2, size.height() + size.height() % 2};
}

/// The planes of H.264's usual input, in BT.709's limited range. They are under half the size of the pixels, and the
/// pipe to ffmpeg is slow.
QByteArray yuv420Of(const Scene& scene) {
    const QImage painted = pixelsOf(scene);
    const QSize size = evenSize(painted.size());
    const QImage image = painted.scaled(size);
    const qsizetype width = size.width();
    const qsizetype pixels = width * size.height();
    QByteArray planes(pixels * 3 / 2, Qt::Uninitialized);
    const auto lumaOf = [](QRgb pixel) {
        return static_cast<u8>(static_cast<u16>(47 * qRed(pixel) + 157 * qGreen(pixel) + 16 * qBlue(pixel) + 4224) >>
                               8);
    };
    for (int row = 0; row < size.height(); row += 2) {
        const auto* upper = reinterpret_cast<const QRgb*>(image.constScanLine(row));
        const QRgb* lower = upper + width;
        u8* luma = reinterpret_cast<u8*>(planes.data()) + row * width;
        u8* blueness = luma - row * width + pixels + row * width / 4;
        u8* redness = blueness + pixels / 4;
        std::transform(upper, upper + 2 * width, luma, lumaOf);
        for (qsizetype x = 0; x < width / 2; ++x) {
            const auto sumOf = [&](u32 mask) {
                return (upper[2 * x] & mask) + (upper[2 * x + 1] & mask) + (lower[2 * x] & mask) +
                       (lower[2 * x + 1] & mask);
            };
            const auto red = static_cast<std::int16_t>(sumOf(0xFF00FF) >> 18);
            const auto green = static_cast<std::int16_t>(sumOf(0xFF00) >> 10);
            const auto blue = static_cast<std::int16_t>((sumOf(0xFF00FF) & 0xFFFF) >> 2);
            blueness[x] = static_cast<u8>(static_cast<u16>(112 * blue - 26 * red - 86 * green + 32896) >> 8);
            redness[x] = static_cast<u8>(static_cast<u16>(112 * red - 102 * green - 10 * blue + 32896) >> 8);
        }
    }
    return planes;
}

} // namespace

QString findFfmpeg() {
    QString program = QStandardPaths::findExecutable("ffmpeg");
    if (program.isEmpty())
        throw SystemError(
            "MP4 export needs ffmpeg, which is not installed; install it, or export a .gif or .html file");
    return program;
}

void writeMp4(Storyboard& storyboard, Range pages, OutputFile& file) {
    // ffmpeg must seek in what it writes. It gets a name of ours, so that the user's never reaches its command line.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw SystemError("cannot make a temporary folder: " + folder.errorString().toStdString());
    const QSize size = evenSize(storyboard.request().size);
    const QString options =
        QStringLiteral("-v error -xerror -f rawvideo -pixel_format yuv420p -video_size %1x%2 -framerate %3 -i - "
                       "-colorspace bt709 -color_primaries bt709 "
                       "-color_trc iec61966-2-1 -pix_fmt yuv420p -c:v libx264 -preset veryfast -crf 18 "
                       "-x264-params bframes=0:scenecut=0:weightp=0:subme=1:me=dia -movflags +faststart "
                       "video.mp4")
            .arg(size.width())
            .arg(size.height())
            .arg(videoFramesPerSecond);
    QProcess ffmpeg;
    // It speaks only of errors, and after some, such as a full disk, it still exits with 0.
    ffmpeg.setProcessChannelMode(QProcess::MergedChannels);
    ffmpeg.setWorkingDirectory(folder.path());
#ifdef __linux__
    // With the usual 64 KiB, taking turns at the pipe costs as much as the encoding.
    ffmpeg.setChildProcessModifier([] { fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20); });
#endif
    ffmpeg.start(findFfmpeg(), options.split(u' '));
    const auto fail = [&] {
        ffmpeg.waitForFinished(1000);
        const QString said = QString::fromLocal8Bit(ffmpeg.readAll()).trimmed();
        throw SystemError("ffmpeg failed: " + (said.isEmpty() ? ffmpeg.errorString() : said).toStdString());
    };
    try {
        if (!ffmpeg.waitForStarted())
            fail();
        const auto encoder = [](Scene scene, int /*frames*/) { return std::bind_front(yuv420Of, std::move(scene)); };
        playFrames(storyboard, pages, videoFramesPerSecond, encoder, [&](const QByteArray& planes, int frames) {
            for (int frame = 0; frame < frames; ++frame) {
                ffmpeg.write(planes);
                while (ffmpeg.bytesToWrite() > 0)
                    if (!ffmpeg.waitForBytesWritten())
                        fail();
            }
        });
    } catch (...) {
        ffmpeg.kill();
        ffmpeg.waitForFinished();
        throw;
    }
    ffmpeg.closeWriteChannel();
    QFile video(folder.filePath("video.mp4"));
    if (!ffmpeg.waitForFinished(-1) || ffmpeg.exitStatus() != QProcess::NormalExit || ffmpeg.exitCode() != 0 ||
        ffmpeg.bytesAvailable() > 0 || !video.open(QIODevice::ReadOnly))
        fail();
    while (!video.atEnd())
        file.write(video.read(1 << 20).toStdString());
}

} // namespace sortscope
