#include "ui/session/run_history.h"

#include "core/recorded/play/program_run.h"

#include <set>

namespace sortscope {
namespace {

constexpr std::size_t mostVisits = 100;
constexpr u64 mostRememberedKeys = 1 << 26;

} // namespace

void RunHistory::leave(Visit current) {
    std::move(ahead_.rbegin(), ahead_.rend(), std::back_inserter(behind_));
    ahead_.clear();
    behind_.push_back(std::move(current));
    trim();
}

void RunHistory::stepBack(Visit current) {
    behind_.pop_back();
    ahead_.push_back(std::move(current));
}

void RunHistory::stepAhead(Visit current) {
    ahead_.pop_back();
    behind_.push_back(std::move(current));
}

void RunHistory::trim() {
    std::deque<Visit> kept;
    std::set<const Dataset*> inputs;
    u64 keys = 0;
    for (auto visit = behind_.rbegin(); visit != behind_.rend(); ++visit) {
        const Dataset* input = visit->run.spec.data.get();
        // In the size of keys.
        const u64 log = visit->run.program ? visit->run.program->capture->accesses.size() * sizeof(Access) / 4 : 0;
        const u64 more = inputs.contains(input) ? 0 : input->size() + log;
        // However often the keys are shuffled, that must not push out what cannot be made again.
        const bool isUnique = visit->isUnseen || (visit->hasOwnKeys && more > 0);
        if (kept.empty() || isUnique || (kept.size() < mostVisits && keys + more <= mostRememberedKeys)) {
            inputs.insert(input);
            keys += more;
            kept.push_front(std::move(*visit));
        }
    }
    behind_ = std::move(kept);
}

} // namespace sortscope
