#include "core/keys/generate.h"
#include "core/model/caption.h"
#include "core/model/clock.h"
#include "core/model/replay.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/support/programs.h"
#include "tests/support/reference.h"

#include <QTest>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

namespace sortscope::test {
namespace {

/// Plays a launch one tick at a time, thread by thread, with none of the clock's own arithmetic.
class TickByTick {
public:
    explicit TickByTick(LaunchShape launch) : launch_(launch), queues_(launch.allThreads()) {}

    void access(u32 block, u32 thread) { queues_[block * launch_.threads + thread].push_back(none); }
    /// No thread passes a meeting before all who join it have come.
    void join(u32 block, u32 thread, std::array<u32, 4> name) {
        const u32 meeting = names_.try_emplace(name, static_cast<u32>(names_.size())).first->second;
        guests_.resize(names_.size());
        guests_[meeting].push_back(block * launch_.threads + thread);
        queues_[guests_[meeting].back()].push_back(meeting);
    }
    void joinAll(u32 block, std::array<u32, 4> name) {
        for (u32 thread = 0; thread < launch_.threads; ++thread)
            join(block, thread, name);
    }

    QString differenceFrom(const PassMetrics& metrics) {
        const LaunchSchedule& schedule = *metrics.schedule;
        std::vector<LaunchSchedule::Cell> cells(schedule.cells.size());
        u64 work = 0;
        u64 span = 0;
        for (;; ++span) {
            holdMeetings();
            std::vector<bool> isBusy(queues_.size());
            std::vector<bool> warpRuns(std::size_t{launch_.blocks} * 32);
            const auto warpOf = [&](u32 thread) {
                return thread / launch_.threads * 32 + thread % launch_.threads / 32;
            };
            const u64 before = work;
            for (u32 thread = 0; thread < queues_.size(); ++thread) {
                if (!queues_[thread].empty() && queues_[thread].front() == none) {
                    queues_[thread].pop_front();
                    isBusy[thread] = warpRuns[warpOf(thread)] = true;
                    ++work;
                }
            }
            if (work == before)
                break;
            if (span / schedule.ticksPerColumn >= schedule.columns)
                return "the schedule is too short";
            for (u32 thread = 0; thread < queues_.size(); ++thread) {
                LaunchSchedule::Cell& cell =
                    cells.at(span / schedule.ticksPerColumn * schedule.rows + thread / schedule.threadsPerRow);
                cell.busy += isBusy[thread];
                cell.masked += !isBusy[thread] && warpRuns[warpOf(thread)];
            }
        }
        const Counts counts = metrics.counts.value_or(Counts());
        if (work != counts.work || span != counts.span)
            return QString("work %1 and span %2, not %3 and %4").arg(counts.work).arg(counts.span).arg(work).arg(span);
        return cells == schedule.cells ? "" : "the cells";
    }

private:
    void holdMeetings() {
        for (bool again = true; std::exchange(again, false);) {
            for (u32 thread = 0; thread < queues_.size(); ++thread) {
                const u32 meeting = queues_[thread].empty() ? none : queues_[thread].front();
                if (meeting == none || guests_[meeting].front() != thread ||
                    std::ranges::any_of(guests_[meeting], [&](u32 guest) { return queues_[guest].front() != meeting; }))
                    continue;
                for (const u32 guest : guests_[meeting])
                    queues_[guest].pop_front();
                again = true;
            }
        }
    }

    LaunchShape launch_;
    /// For each thread, what it has still to do: `none` for an access, or a meeting.
    std::vector<std::deque<u32>> queues_;
    std::map<std::array<u32, 4>, u32> names_;
    std::vector<std::vector<u32>> guests_;
};

TickByTick launchOfEvents(const Frame& frame) {
    const LaunchShape shape = frame.info().launch;
    TickByTick launch(shape);
    std::vector<u32> barriers(shape.blocks);
    for (const Event& event : frame.events) {
        while (barriers[event.block] < event.step)
            launch.joinAll(event.block, {event.block, barriers[event.block]++});
        if (event.kind != EventKind::Load && event.kind != EventKind::Store && event.kind != EventKind::Add)
            continue;
        for (u32 thread = event.thread; thread < (event.isBroadcast ? shape.threads : event.thread + 1U); ++thread)
            launch.access(event.block, thread);
    }
    return launch;
}

TickByTick launchOfAccesses(const Capture& capture, const CapturedLaunch& captured) {
    TickByTick launch({captured.blocks(), captured.threads()});
    std::map<std::array<u32, 3>, u32> seen;
    for (u32 number = captured.accesses.begin; number < captured.accesses.end; ++number) {
        const Access& access = capture.accesses[number];
        const u32 warp = access.thread / 32;
        switch (access.kind) {
        case AccessKind::Compare: break;
        case AccessKind::Barrier: launch.joinAll(access.block, {none, 0, number}); break;
        case AccessKind::GridBarrier: launch.joinAll(access.block, {none, 1, seen[{access.block, none}]++}); break;
        case AccessKind::WarpBarrier:
            for (u32 lane = 0; lane < 32 && warp * 32 + lane < captured.threads(); ++lane)
                if (access.value >> lane & 1)
                    launch.join(access.block, warp * 32 + lane, {none, 0, number});
            break;
        case AccessKind::Shuffle:
            launch.join(access.block, access.thread,
                        {access.block, warp, access.site, seen[{access.block, access.thread, access.site}]++});
            launch.access(access.block, access.thread);
            break;
        case AccessKind::Store:
            if (access.flags & Access::Atomic)
                break;
            [[fallthrough]];
        case AccessKind::Load:
            if (!(access.flags & Access::Continues))
                launch.access(access.block, access.thread);
        }
    }
    return launch;
}

/// Going tick by tick, each load must find the value that it got, and each step must end as it does.
QString tickReplayFault(const Frame& frame) {
    for (u32 step = 0; step < frame.steps.size(); ++step) {
        const Moment whole = momentAt(frame, {frame.pass, step});
        const Moment last = momentAt(frame, {frame.pass, step, std::nullopt, none});
        std::vector<BufferState> buffers = whole.buffers;
        for (const Event& event : last.played.subspan(whole.events.begin, whole.events.size())) {
            const BufferInfo& info = buffers[event.buffer].info;
            Row& row = buffers[event.buffer].before;
            if (event.kind == EventKind::Load && info.rows() == 1 && row.range.contains(event.index))
                if (const u32 cell = row.values[event.index - row.range.begin]; cell != none && cell != event.value)
                    return QString("step %1, tick %2: a load finds another value").arg(step).arg(event.tick);
            applyEvent(event, info, row);
        }
        for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer)
            if (last.buffers[buffer].after.values != whole.buffers[buffer].after.values)
                return QString("step %1 ends differently").arg(step);
    }
    return {};
}

std::shared_ptr<const ProgramRecording> recordingOf(const QString& file) {
    return std::make_shared<ProgramRecording>(runProgram({.paths = {dataPath("programs/" + file).toStdString()}}));
}

BuiltInRun measuredRun(const std::string& algorithm, u32 n, const Settings& settings = {}) {
    BuiltInRun run({std::make_shared<Dataset>(generate("random", n)), algorithm, settings}, backendUnderTest());
    run.measure();
    return run;
}

ClockReading wholeRun(const Run& run) {
    return readClock(*run.outline(), run.metrics(), {1, run.outline()->lastPass() + 1}).value_or(ClockReading());
}

} // namespace

class ClockTest : public QObject {
    Q_OBJECT

private slots:
    void countsWhatTheEventsShow_data() {
        QTest::addColumn<QString>("name");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
    }

    void countsWhatTheEventsShow() {
        QFETCH(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        u32 seed = 0;
        // The largest is folded, in threads and in time.
        for (const u32 n : {algorithm.exampleN, 13U, 45U, 90U, algorithm.maxN == 1 << 16 ? 270U : 1100U}) {
            RunSpec spec{awkwardKeys("random", std::min(n, algorithm.maxN), KeyType::Int32, ++seed), algorithm.name};
            if (seed > 1 && n < 100)
                spec.settings = randomSettings(spec, seed);
            BuiltInRun run(spec, backendUnderTest());
            run.measure();
            const u32 last = run.outline()->lastPass();
            for (u32 pass = 1; pass <= last; pass += 1 + last / 12) {
                const Frame frame = run.frame(pass, Viewport::everything(), Logging::AtLeastOneBlock);
                QString fault = launchOfEvents(frame).differenceFrom(run.metrics()[pass]);
                if (fault.isEmpty() && n < 50)
                    fault = tickReplayFault(frame);
                QVERIFY2(fault.isEmpty(), qPrintable(describeSpec(spec) + QString(", pass %1: ").arg(pass) + fault));
            }
        }
    }

    void countsWhatAProgramDid_data() {
        QTest::addColumn<QString>("file");
        for (const char* file :
             {"bitonic_tile.cu", "merge_runs.cu", "radix_split.cu", "warp_shuffle.cu", "missing_barrier.cu",
              "race_across_blocks.cu", "no_padding.cu", "play/grid_sync.cu", "play/radix_atomics.cu",
              "play/wide_loads.cu", "play/structs.cu", "play/device_launches.cu", "play/no_keys.cu"})
            QTest::newRow(file) << file;
    }

    void countsWhatAProgramDid() {
        QFETCH(QString, file);
        const auto recording = recordingOf(file);
        const auto run = programRun(recording).open(nullptr, 0, {});
        run->measure();
        const Range launches = recording->passesOf(recording->shownSort);
        QVERIFY(wholeRun(*run).work > 0);
        for (u32 pass = 1; pass <= run->outline()->lastPass(); ++pass) {
            const CapturedLaunch& launch = recording->capture->launches[launches.begin + pass - 2];
            QCOMPARE(launchOfAccesses(*recording->capture, launch).differenceFrom(run->metrics()[pass]), "");
            QCOMPARE(tickReplayFault(run->frame(pass, Viewport::everything())), "");
        }
    }

    void givesTheNumbersOfAHandCalculation() {
        // A thread loads and stores each key of its chunk once.
        const BuiltInRun merge = measuredRun("merge", 32);
        for (u32 pass = 1; pass <= 5; ++pass) {
            const ClockReading reading = readClock(*merge.outline(), merge.metrics(), {pass, pass + 1}).value();
            QCOMPARE(reading.work, 64);
            QCOMPARE(reading.span, 2U << pass);
            QCOMPARE(reading.utilisation().value(), 2.0 / (1U << pass));
        }
        QCOMPARE(percentText(wholeRun(merge).utilisation()), "16%");

        // Lane t makes 2t + 1 accesses before the barrier, and lane 0 makes two after it.
        const auto run = programRun(runSource(R"(
            __global__ void ragged(int* a) {
                int t = threadIdx.x;
                a[t] = 0;
                for (int k = 0; k < t; ++k) a[t] += k;
                __syncthreads();
                if (t == 0) a[0] = a[3];
            }
            int main() { int* a; cudaMalloc(&a, 16); ragged<<<1, 4>>>(a); })"))
                             .open(nullptr, 0, {});
        run->measure();
        QCOMPARE(wholeRun(*run).work, 1 + 3 + 5 + 7 + 2);
        QCOMPARE(wholeRun(*run).span, 7 + 2);
        QVERIFY(run->metrics()[1].schedule->barriers == (std::vector<LaunchSchedule::Barrier>{{0, 7}}));
        const Frame frame = run->frame(1, Viewport::everything());
        QCOMPARE(captionAt(frame, {1, 0, std::nullopt, 1}, {}).sentence(),
                 "At once, 3 threads load from a, while 1 waits.");
        QCOMPARE(captionAt(frame, {1, 0, std::nullopt, 1}, {}).title, "Pass 1, step 1, modelled tick 2 of 7: line 5");
    }

    void mergePathHasTheShorterSpan() {
        for (const u32 n : {32, 64, 256, 1024}) {
            const ClockReading naive = wholeRun(measuredRun("merge", n));
            const ClockReading shared = wholeRun(measuredRun("merge-path", n));
            QVERIFY(shared.span < naive.span && shared.work > naive.work);
            QVERIFY(shared.utilisation() > naive.utilisation());
        }
    }

    /// Enough for several cores. The slowest block is among the last, so that the clocks end with different columns.
    void wholeBlocksGiveTheSameOnAllCores() {
        constexpr LaunchShape shape = {1400, 50};
        constexpr u32 steps = 4;
        constexpr u32 slowest = 1300;
        std::mt19937 random(15);
        std::vector<u32> accesses;
        TickByTick launch(shape);
        for (u32 block = 0; block < shape.blocks; ++block) {
            for (u32 step = 0; step < steps; ++step) {
                // All alike, the two sides of a branch, and any numbers.
                const u32 kinds = step == 3 ? 5 : step % 2 + 1;
                for (u32 thread = 0; thread < shape.threads; ++thread) {
                    accesses.push_back(random() % kinds * (step == 1 ? 3 : 1) + (block == slowest ? 4 : step % 2));
                    for (u32 access = 0; access < accesses.back(); ++access)
                        launch.access(block, thread);
                }
                launch.joinAll(block, {block, step});
            }
        }
        ScheduleScale scale;
        scale.rowShift = 10;
        scale.mostColumns = 12;
        LaunchClock clock(shape, scale);
        clock.runBlocks(0, steps, accesses);
        PassMetrics metrics;
        clock.finish(metrics);
        QCOMPARE(launch.differenceFrom(metrics), "");
        QCOMPARE(metrics.schedule->barriers.size(), steps - 1);
        QCOMPARE(metrics.schedule->barriers.front().block, slowest);
    }

    void manyBlocksKeepTheBarriersOfTheSlowest() {
        const BuiltInRun run = measuredRun("merge-path", 1001, {{"tile", 8}, {"items", 2}});
        const std::vector<LaunchSchedule::Barrier>& barriers = run.metrics()[1].schedule->barriers;
        QCOMPARE(barriers.size() + 1, run.metrics()[1].counts.value().steps);
        QVERIFY(std::ranges::all_of(barriers, [&](const auto& each) { return each.block == barriers[0].block; }));
    }

    void aRaceIsShownInTheOrderInWhichItRan() {
        // Each thread found the store of the one before it, which in lockstep it could not have.
        const auto run = programRun(runSource(R"(
            __global__ void chain(int* a) { a[threadIdx.x + 1] = a[threadIdx.x] + 1; }
            int main() { int* a; cudaMalloc(&a, 20); cudaMemset(a, 0, 20); chain<<<1, 4>>>(a); })"))
                             .open(nullptr, 0, {});
        run->measure();
        QCOMPARE(wholeRun(*run).span, 2);
        const Frame frame = run->frame(1, Viewport::everything());
        QCOMPARE(frame.steps.front().ticks.size(), 8);
        QVERIFY(captionAt(frame, {1, 0, std::nullopt, 2}, {}).intent.ends_with("in the order in which they ran)"));
        QCOMPARE(tickReplayFault(frame), "");
    }

    void aLaunchThatWasNotLoggedHasNoNumbers() {
        auto capture = std::make_shared<Capture>(*recordingOf("merge_runs.cu")->capture);
        capture->launches.back().isLogged = false;
        const auto run = programRun(std::make_shared<ProgramRecording>(capture)).open(nullptr, 0, {});
        run->measure();
        const u32 last = run->outline()->lastPass();
        QVERIFY(readClock(*run->outline(), run->metrics(), {1, last}));
        QVERIFY(!readClock(*run->outline(), run->metrics(), {1, last + 1}) && !run->metrics()[last].schedule);
    }
};

} // namespace sortscope::test

using sortscope::test::ClockTest;
SORTSCOPE_TEST(ClockTest)
#include "clock_test.moc"
