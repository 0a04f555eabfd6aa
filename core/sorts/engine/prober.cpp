#include "core/sorts/engine/prober.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <unordered_map>

namespace sortscope {
namespace {

constexpr u32 firstSliceBlocks = 32;
constexpr std::chrono::milliseconds sliceTime(5);

u64 orderOf(const auto& entry, u8 part) {
    return u64{entry.step} << 48 | u64{entry.block} << 18 | u64{part} << 10 | entry.thread;
}

void sortLog(ProbeLog& log) {
    // Stable, since each thread's own entries are already in order.
    const auto eventOrder = [](const Event& event) { return orderOf(event, event.part); };
    if (!std::ranges::is_sorted(log.events, {}, eventOrder))
        std::ranges::stable_sort(log.events, {}, eventOrder);
    std::ranges::stable_sort(log.splits, {}, [](const MergeSplit& split) { return orderOf(split, 0); });
    std::ranges::sort(log.announcements, {},
                      [](const Announcement& a) { return std::tuple(a.block, a.isBuffer, a.subject); });
}

} // namespace

template <class T>
Log<T> Prober::openLog(LogIndex index) {
    logs_[index].reserve(program_.backend(), u64{capacities_[index]} * sizeof(T));
    return {logs_[index].data<T>(), counts_.data<u32>() + index, capacities_[index]};
}

std::optional<ProbeLog> Prober::tryLogging(u32 pass, const std::vector<u32>& blocks, Recorder recorder) {
    Backend& backend = program_.backend();
    if (capacities_[Events] == 0) {
        // Generous for a large array, where a second try costs a replay.
        const u32 room = 64 * std::clamp(program_.buffer(Program::inputBuffer).info.length, 64U, 1U << 14);
        std::ranges::copy(std::array{room, room / 16, room / 64, room / 8}, capacities_);
    }
    counts_.reserve(backend, LogCount * sizeof(u32));
    backend.fill(counts_.data(), 0, counts_.size());
    blocks_.reserve(backend, blocks.size() * sizeof(u32));
    upload(backend, blocks_.data(), blocks.data(), blocks.size() * sizeof(u32));
    recorder.blocks = blocks_.data<u32>();
    recorder.blockCount = static_cast<u32>(blocks.size());
    recorder.events = openLog<Event>(Events);
    recorder.splits = openLog<MergeSplit>(Splits);
    recorder.announcements = openLog<Announcement>(Announcements);
    recorder.overwrites = openLog<Overwrite>(Overwrites);
    backend.launchProbed(program_.pass(pass).launch, recorder);

    const std::vector<u32> counts = download(backend, counts_.data<u32>(), LogCount);
    bool overflowed = false;
    for (u32 log = 0; log < LogCount; ++log) {
        if (counts[log] > capacities_[log]) {
            capacities_[log] = counts[log] + counts[log] / 4;
            overflowed = true;
        }
    }
    if (overflowed)
        return std::nullopt;
    undo(download(backend, recorder.overwrites.entries, counts[Overwrites]));
    ProbeLog log = {download(backend, recorder.events.entries, counts[Events]),
                    download(backend, recorder.splits.entries, counts[Splits]),
                    download(backend, recorder.announcements.entries, counts[Announcements])};
    sortLog(log);
    return log;
}

void Prober::undo(std::vector<Overwrite> overwrites) {
    // The first entry for a cell has its original content. Neighbouring cells go back in one copy.
    const auto cell = [](const Overwrite& overwrite) { return u64{overwrite.buffer} << 32 | overwrite.index; };
    std::ranges::stable_sort(overwrites, {}, cell);
    const auto sameCell = [&](const Overwrite& a, const Overwrite& b) { return cell(a) == cell(b); };
    overwrites.erase(std::unique(overwrites.begin(), overwrites.end(), sameCell), overwrites.end());
    std::vector<unsigned char> bytes;
    for (std::size_t i = 0; i < overwrites.size(); ++i) {
        const ProgramBuffer& buffer = program_.buffer(overwrites[i].buffer);
        const u64 cellBytes = buffer.info.cellBytes;
        bytes.insert(bytes.end(), overwrites[i].bytes, overwrites[i].bytes + cellBytes);
        if (i + 1 < overwrites.size() && cell(overwrites[i + 1]) == cell(overwrites[i]) + 1)
            continue;
        const u64 end = (overwrites[i].index + 1) * cellBytes;
        upload(program_.backend(), buffer.memory.data() + end - bytes.size(), bytes.data(), bytes.size());
        bytes.clear();
    }
}

ProbeLog Prober::logInDryRun(u32 pass, const std::vector<u32>& blocks, Recorder recorder, const Progress& progress) {
    recorder.savesCells = false;
    timeline_.seek(pass - 1, progress);
    std::optional<ProbeLog> log;
    while (!log)
        timeline_.dryRun(program_.pass(pass).uses, [&] { log = tryLogging(pass, blocks, recorder); });
    return std::move(*log);
}

ProbeLog Prober::record(u32 pass, const std::vector<u32>& blocks, Range window, const Progress& progress) {
    Recorder recorder;
    if (program_.pass(pass).serial) {
        recorder.windowedBuffers[0] = program_.pass(pass - 1).array;
        recorder.windowedBuffers[1] = program_.pass(pass).array;
        recorder.window = window;
        return logInDryRun(pass, blocks, recorder, progress);
    }
    for (;;) {
        timeline_.seek(pass - 1, progress);
        program_.setPosition(none);
        if (std::optional<ProbeLog> log = tryLogging(pass, blocks, recorder)) {
            program_.setPosition(pass - 1);
            return std::move(*log);
        }
    }
}

std::vector<Event> Prober::comparators(u32 pass, const Progress& progress) {
    std::vector<u32> blocks(program_.pass(pass).launch.shape.blocks);
    std::iota(blocks.begin(), blocks.end(), 0);
    Recorder recorder;
    recorder.onlyComparators = true;
    ProbeLog log = logInDryRun(pass, blocks, recorder, progress);

    std::unordered_map<u64, u32> anchors;
    const auto bufferOf = [](u32 block, u32 buffer) { return u64{block} << 32 | buffer; };
    for (const Announcement& announcement : log.announcements)
        if (announcement.isBuffer)
            anchors[bufferOf(announcement.block, announcement.subject)] = announcement.numbers[1];
    for (Event& event : log.events) {
        const u32 anchor = event.buffer >= firstSharedId ? anchors[bufferOf(event.block, event.buffer)] : 0;
        event.index += anchor;
        event.other += anchor;
        event.buffer = 0;
    }
    return std::move(log.events);
}

Tally Prober::tryCounting(const Launch& launch, u32 stepRoom, LaunchClock& clock, const Progress& progress) {
    Backend& backend = program_.backend();
    const u32 threads = launch.shape.threads;
    const u32 blockCells = stepRoom * threads;
    // Small beside the array, so that it needs no place in the memory budget; but many passes cannot afford slices.
    const u32 length = program_.buffer(Program::inputBuffer).info.length;
    const u32 sliceCells = std::clamp(greater(length / 8, program_.passCount()), 1U << 10, 1U << 22);
    const u32 longestSlice = lesser(greater(sliceCells / blockCells, 1), launch.shape.blocks);
    // The totals and the accesses lie together, so that one copy brings both back.
    constexpr u64 totalsBytes = Tally::copies * sizeof(Tally);
    counted_.reserve(backend, totalsBytes + u64{longestSlice} * blockCells * sizeof(u32));
    Recorder recorder{.totals = counted_.data<Tally>(),
                      .accesses = counted_.data<u32>() + totalsBytes / sizeof(u32),
                      .stepRoom = stepRoom};
    Tally sum;
    // Counting is many times slower than the pass, so it goes in slices of a few milliseconds, and can be cancelled.
    for (u32& slice = slices_.try_emplace(launch.kernel, firstSliceBlocks).first->second;
         recorder.firstBlock < launch.shape.blocks; recorder.firstBlock += recorder.blockCount) {
        progress.report(recorder.firstBlock, launch.shape.blocks);
        const auto start = std::chrono::steady_clock::now();
        recorder.blockCount = std::min({slice, longestSlice, launch.shape.blocks - recorder.firstBlock});
        const u64 cells = u64{recorder.blockCount} * blockCells;
        backend.fill(counted_.data(), 0, totalsBytes + cells * sizeof(u32));
        backend.launchProbed(launch, recorder);
        // A slice has up to 16 MiB, or one block, and so comes in one piece.
        backend.read(counted_.data(), totalsBytes + cells * sizeof(u32), [&](const void* bytes, u64, u64) {
            const std::span totals(static_cast<const Tally*>(bytes), Tally::copies);
            for (const Tally& copy : totals)
                sum.add(copy);
            if (sum.fields[Tally::StepsNeeded] == 0)
                clock.runBlocks(recorder.firstBlock, stepRoom,
                                {static_cast<const u32*>(bytes) + totalsBytes / sizeof(u32), cells});
        });
        if (sum.fields[Tally::StepsNeeded] > 0)
            break;
        const auto taken = std::chrono::steady_clock::now() - start;
        slice = taken < sliceTime       ? greater(slice, 4 * recorder.blockCount)
                : taken > 8 * sliceTime ? greater(recorder.blockCount / 2, firstSliceBlocks)
                                        : slice;
    }
    return sum;
}

Tally Prober::count(u32 pass, LaunchClock& clock, const Progress& progress) {
    const Launch& launch = program_.pass(pass).launch;
    timeline_.seek(pass - 1, progress);
    const LaunchClock unused = clock;
    for (u32& stepRoom = stepRooms_.try_emplace(launch.kernel, 1).first->second;; clock = unused) {
        Tally tally;
        timeline_.dryRun(program_.pass(pass).uses, [&] { tally = tryCounting(launch, stepRoom, clock, progress); });
        if (tally.fields[Tally::StepsNeeded] == 0)
            return tally;
        stepRoom = static_cast<u32>(tally.fields[Tally::StepsNeeded]);
    }
}

} // namespace sortscope
