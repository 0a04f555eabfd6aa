// A library of its own, loaded when sound is first turned on, so that the program neither needs Qt Multimedia nor
// waits for it to start.

#include <QAudioSink>
#include <QBuffer>
#include <QMediaDevices>
#include <QPointer>

/// Plays mono 16-bit samples in place of whatever was playing. False if there is no device that can.
extern "C" Q_DECL_EXPORT bool sortscopePlay(QObject* owner, const QByteArray& samples, int rate) {
    static QPointer<QAudioSink> sink;
    static QPointer<QBuffer> buffer;
    if (!sink) {
        QAudioFormat format;
        format.setSampleRate(rate);
        format.setChannelCount(1);
        format.setSampleFormat(QAudioFormat::Int16);
        const QAudioDevice device = QMediaDevices::defaultAudioOutput();
        if (device.isNull() || !device.isFormatSupported(format))
            return false;
        sink = new QAudioSink(device, format, owner);
        buffer = new QBuffer(sink);
    }
    sink->stop();
    buffer->close();
    buffer->setData(samples);
    if (!samples.isEmpty() && buffer->open(QIODevice::ReadOnly))
        sink->start(buffer);
    return true;
}
