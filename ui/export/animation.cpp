// The frames of an animation, and MP4 through ffmpeg.

#include "ui/export/writers.h"

#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <algorithm>

namespace sortscope {
namespace {

/// The part of each pass's time for which its result stands still.
constexpr double restingShare = 0.25;
constexpr int videoFramesPerSecond = 30;

} // namespace

void playFrames(Storyboard& storyboard, Range pages, int framesPerSecond,
                const std::function<void(const QImage&, int)>& show) {
    const int frames = std::max(1, qRound(storyboard.request().seconds * framesPerSecond));
    const int moving = std::max(1, qRound(frames * (1 - restingShare)));
    for (u32 page = pages.begin; page < pages.end; ++page) {
        const int first = storyboard.isStill(page) ? moving : 1;
        for (int frame = first; frame <= moving; ++frame) {
            storyboard.report(u64{page - pages.begin} * moving + frame - 1, u64{pages.size()} * moving);
            const int rest = frames - moving + (first - 1) + (page + 1 == pages.end ? framesPerSecond : 0);
            show(pixelsOf(storyboard.scene(page, 1.0 * frame / moving)), frame < moving ? 1 : 1 + rest);
        }
    }
}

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
    const QSize size = storyboard.request().size;
    const QString options =
        QStringLiteral(
            "-v error -xerror -f rawvideo -pixel_format rgb32 -video_size %1x%2 -framerate %3 -i - "
            "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 "
            "-color_trc iec61966-2-1 -pix_fmt yuv420p -c:v libx264 -preset veryfast -crf 18 -movflags +faststart "
            "video.mp4")
            .arg(size.width())
            .arg(size.height())
            .arg(videoFramesPerSecond);
    QProcess ffmpeg;
    // It speaks only of errors, and after some, such as a full disk, it still exits with 0.
    ffmpeg.setProcessChannelMode(QProcess::MergedChannels);
    ffmpeg.setWorkingDirectory(folder.path());
    ffmpeg.start(findFfmpeg(), options.split(u' '));
    const auto fail = [&] {
        ffmpeg.waitForFinished(1000);
        const QString said = QString::fromLocal8Bit(ffmpeg.readAll()).trimmed();
        throw SystemError("ffmpeg failed: " + (said.isEmpty() ? ffmpeg.errorString() : said).toStdString());
    };
    try {
        if (!ffmpeg.waitForStarted())
            fail();
        playFrames(storyboard, pages, videoFramesPerSecond, [&](const QImage& image, int frames) {
            for (int frame = 0; frame < frames; ++frame) {
                ffmpeg.write(reinterpret_cast<const char*>(image.constBits()), image.sizeInBytes());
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
