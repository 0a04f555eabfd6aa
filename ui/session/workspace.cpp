#include "ui/session/workspace.h"

#include <algorithm>
#include <cmath>

namespace sortscope {

Workspace::Workspace(const BackendPlan& plan, u64 budget)
    : jobBudget(budget == automaticMemoryBudget ? defaultMemoryBudget : budget), gpuBaselines(plan.gpuBaselines),
      session(plan.first, budget), player(session), jobs(plan.first), backends(plan, session, jobs) {
    const auto trouble = [this](const QString& message) { notify(message, Tone::Trouble); };
    connect(&session, &Session::failed, this, trouble);
    connect(&jobs, &Jobs::failed, this, trouble);
    connect(&backends, &BackendSwitch::fellBack, this, trouble);
    connect(&player, &Player::refused, this, [this](const QString& reason) { notify(reason); });
    connect(&jobs, &Jobs::changed, &session, [this] { session.holdMeasuring(!jobs.running().empty()); });
    connect(&look, &Look::changed, &player, [this] { player.setReducedMotion(look->reducedMotion); });
}

bool Workspace::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Error& error) {
        notify(qs(error.what()), Tone::Trouble);
        return false;
    }
}

bool Workspace::requireLesson() {
    const auto& outline = session.outline();
    const bool canBeSaved = outline && (outline->can.rerun || outline->program);
    if (outline && !canBeSaved)
        notify(tr("A dump cannot have notes or be saved as a lesson. You can still export pictures of it."));
    return canBeSaved;
}

void Workspace::zoom(double factor, double anchor) {
    if (session.outline())
        session.setRange(zoomed(session.range(), factor, anchor, session.outline()->length));
}

double Workspace::zoomAnchor() const {
    const Range range = session.range();
    const u32 index = session.followedAt(mainPass());
    return range.contains(index) ? (index - range.begin + 0.5) / range.size() : 0.5;
}

void Workspace::pan(double share) {
    if (!session.outline())
        return;
    const Range range = session.range();
    const double distance = std::copysign(std::max(1.0, std::abs(share) * range.size()), share);
    session.setRange(windowAt(range.begin + distance, range.size(), session.outline()->length));
}

void Workspace::selectNeighbour(int offset) {
    const auto& data = session.data(Pane::Main);
    if (!data || !data->frame)
        return;
    std::vector<u32> origins = data->frame->after().values;
    std::erase_if(origins, [&](u32 origin) { return origin >= data->outline->n; });
    if (origins.empty()) {
        notify(tr("Zoom in until single keys appear, then choose one."));
        return;
    }
    const auto count = std::ssize(origins);
    const auto place = std::find(origins.begin(), origins.end(), session.selected()) - origins.begin();
    session.select(place == count ? origins[offset > 0 ? 0 : count - 1] : origins[(place + offset + count) % count]);
}

void Workspace::revealSelected() {
    constexpr u32 widest = 64;
    const u32 index = session.followedAt(mainPass());
    if (index == none)
        return;
    const double size = lesser(session.range().size(), widest);
    session.setRange(windowAt(index - size / 2, size, session.outline()->length));
}

u32 Workspace::mainPass() const {
    return session.outline() ? lesser(player.cursor().pass, session.outline()->lastPass()) : 0;
}

Cursor Workspace::settledCursor() const {
    const Frame* frame = session.frameOf(player.cursor().pass);
    return frame ? settle(*frame, player.cursor()) : Cursor{mainPass()};
}

} // namespace sortscope
