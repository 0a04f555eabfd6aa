#include "ui/sound/sound.h"

#include "ui/session/workspace.h"
#include "ui/sound/tones.h"

#include <QCoreApplication>
#include <QLibrary>

namespace sortscope {

Sound::Sound(Workspace& workspace) : workspace_(workspace), on_(workspace.look->sound) {
    connect(&workspace.look, &Look::changed, this, [this] {
        // Silence stops what is playing, and finds out at once whether anything can.
        if (std::exchange(on_, workspace_.look->sound) != workspace_.look->sound && (on_ || speaker_))
            play({});
    });
    connect(&workspace.player, &Player::elementsMoving, this, [this](double seconds) {
        const auto& data = workspace_.session.data(Pane::Main);
        if (on_ && data && data->frame)
            play(synthesise(melodyAt(*data->frame, workspace_.settledCursor()), seconds));
    });
}

void Sound::play(const QByteArray& samples) {
    if (!speaker_) {
        const QString library = QCoreApplication::applicationDirPath() + "/../lib/sortscope/speaker";
        speaker_ = reinterpret_cast<decltype(speaker_)>(QLibrary::resolve(library, "sortscopePlay"));
    }
    if ((speaker_ && speaker_(this, samples, sampleRate)) || !on_)
        return;
    workspace_.notify(speaker_
                          ? tr("There is no sound: no audio output was found.")
                          : tr("There is no sound: it needs Qt Multimedia, both when sortscope is built and now."));
    workspace_.look.change([](Preferences& look) { look.sound = false; });
}

} // namespace sortscope
