#include "emulator/runtime/streams.h"

#include "emulator/runtime/log.h"

#include <map>
#include <set>

namespace sortscope::emulated {
namespace {

/// For each stream, the time up to which its work has ended.
using Awaited = std::map<u64, u32>;

struct StreamState {
    bool isBlocking = true;
    Awaited awaited;
};

std::map<u64, StreamState> streamStates;
Awaited awaitedByHost;
/// Those that have launched since the host last waited for all, and each launch's start.
std::set<u64> busyStreams;
std::vector<std::pair<u32, u64>> launchStarts;

u64 canonical(u64 stream) {
    return stream == __sortscope::legacyStream ? __sortscope::defaultStream : stream;
}

void join(Awaited& later, const Awaited& earlier) {
    for (const auto& [stream, clock] : earlier)
        later[stream] = greater(later[stream], clock);
}

bool overlaps(u32 clock, Awaited& awaited) {
    const auto next = std::ranges::upper_bound(launchStarts, clock, {}, &std::pair<u32, u64>::first);
    return next != launchStarts.begin() && clock >= awaited[std::prev(next)->second];
}

void resumeHost() {
    showAllToHost();
    printKernelOutput();
}

} // namespace

void enqueue(u64 stream) {
    StreamState& state = streamStates[stream = canonical(stream)];
    join(state.awaited, awaitedByHost);
    // The default stream and the blocking ones wait for each other.
    for (const u64 other : busyStreams)
        if ((stream == __sortscope::defaultStream || other == __sortscope::defaultStream) && state.isBlocking &&
            streamStates[other].isBlocking)
            join(state.awaited, streamStates[other].awaited);
}

void beginInStream(u64 stream) {
    enqueue(stream = canonical(stream));
    Awaited& awaited = streamStates[stream].awaited;
    machine.overlapsStreams = std::ranges::any_of(
        busyStreams, [&](u64 other) { return awaited[other] < streamStates[other].awaited[other]; });
    busyStreams.insert(stream);
    launchStarts.emplace_back(++machine.clock, stream);
}

void endInStream(u64 stream) {
    streamStates[canonical(stream)].awaited[canonical(stream)] = ++machine.clock;
}

bool overlapsLaunch(u32 clock) {
    return clock < launchStarts.back().first && overlaps(clock, streamStates[launchStarts.back().second].awaited);
}

bool overlapsHost(u32 clock) {
    return overlaps(clock, awaitedByHost);
}

void awaitStream(u64 stream) {
    enqueue(stream);
    join(awaitedByHost, streamStates[canonical(stream)].awaited);
    resumeHost();
}

void awaitAllStreams() {
    for (const u64 stream : std::exchange(busyStreams, {}))
        streamStates[stream].awaited.clear();
    awaitedByHost.clear();
    launchStarts.clear();
    resumeHost();
}

extern "C" __sortscope::Size __sortscope_newStream(bool isBlocking) {
    static u64 next = __sortscope::firstStream;
    // A kernel's children run one after the other, whatever their streams.
    if (machine.thread != nullptr)
        return __sortscope::fireAndForget;
    streamStates[next].isBlocking = isBlocking;
    return next++;
}

extern "C" void __sortscope_order(__sortscope::Size earlier, __sortscope::Size later) {
    if (machine.thread != nullptr)
        return;
    enqueue(earlier);
    join(streamStates[canonical(later)].awaited, streamStates[canonical(earlier)].awaited);
}

extern "C" void __sortscope_awaitStream(__sortscope::Size stream) {
    awaitStream(stream);
}

} // namespace sortscope::emulated
