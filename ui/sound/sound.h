#pragma once

#include <QObject>

namespace sortscope {

class Workspace;

/// While sound is on, plays each change as its elements move. Where it cannot, it says so and turns sound off.
class Sound : public QObject {
public:
    explicit Sound(Workspace& workspace);

private:
    void play(const QByteArray& samples);

    Workspace& workspace_;
    bool on_;
    bool (*speaker_)(QObject*, const QByteArray&, int) = nullptr;
};

} // namespace sortscope
