// A user's program as a run, held to what the program prints, to std::stable_sort and to the report.

#include "core/keys/generate.h"
#include "core/model/memory_model.h"
#include "core/model/moment.h"
#include "core/model/replay.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "core/sorts/engine/listing.h"
#include "tests/support/cuda_programs.h"
#include "tests/support/harness.h"
#include "tests/support/programs.h"

#include <QTest>

#include <algorithm>
#include <map>
#include <numeric>

namespace sortscope::test {
namespace {

Frame wholeFrame(Run& run, u32 pass) {
    return run.frame(pass, Viewport::everything());
}

/// What follows a label on each line that starts with it.
QStringList printed(const Run& run, const QString& label) {
    QStringList rows;
    for (const QString& line : QString::fromStdString(run.outline()->program->output).split('\n'))
        if (line.startsWith(label + ' '))
            rows << line.mid(label.size() + 1).trimmed();
    return rows;
}

/// The first cells after a pass, as the programs print them.
QString rowText(Run& run, u32 pass, qsizetype cells, bool asIndices = false) {
    QStringList words;
    for (const u32 element : run.row(pass).values)
        words << (element == none                     ? "unwritten"
                  : asIndices                         ? QString::number(element)
                  : run.outline()->isPadding(element) ? "2147483647"
                                                      : QString::fromStdString(run.outline()->text(element)));
    return words.mid(0, cells).join(' ');
}

/// Replays the events: each load must show what its cell holds, and the end must be the frame's.
QString replayFault(const Frame& frame) {
    std::vector<Row> rows;
    for (const BufferState& buffer : frame.buffers)
        rows.push_back(buffer.before);
    for (std::size_t number = 0; number < frame.events.size(); ++number) {
        const Event& event = frame.events[number];
        const BufferInfo& info = frame.buffers[event.buffer].info;
        Row& row = rows[event.buffer];
        if (!frame.outline->program->sites.at(event.site).isKnown())
            return QStringLiteral("pass %1: event %2 has no line").arg(frame.pass).arg(number);
        if (event.kind == EventKind::Load || event.kind == EventKind::Shuffle) {
            const u32 held = row.values.at(event.index / info.length * row.range.size() + event.index % info.length -
                                           row.range.begin);
            if (held != event.value)
                return QStringLiteral("pass %1: event %2 reads %3 from %4[%5], which holds %6")
                    .arg(frame.pass)
                    .arg(number)
                    .arg(event.value)
                    .arg(info.name.c_str())
                    .arg(event.index)
                    .arg(held);
        }
        applyEvent(event, info, row);
    }
    // A result also shows what the host left in the cells that no thread wrote.
    const auto agree = [&](u32 replayed, u32 shown) {
        return replayed == shown || (replayed == none && frame.outline->program->hasErrors());
    };
    for (std::size_t buffer = 0; buffer < rows.size(); ++buffer)
        if (!std::ranges::equal(rows[buffer].values, frame.buffers[buffer].after.values, agree))
            return QStringLiteral("pass %1: %2 ends differently")
                .arg(frame.pass)
                .arg(frame.buffers[buffer].info.name.c_str());
    return {};
}

QString replayFault(Run& run) {
    QString fault;
    for (u32 pass = 1; pass <= run.outline()->lastPass() && fault.isEmpty(); ++pass)
        fault = replayFault(wholeFrame(run, pass));
    return fault;
}

/// The sectors and wavefronts of each line, by the requests that the Threads view shows and by the report.
std::pair<QStringList, QStringList> costsOfLines(Run& run) {
    const ProgramReport& report = *run.outline()->program;
    std::map<SourceLine, std::array<u64, 2>> costs;
    for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
        const Frame frame = wholeFrame(run, pass);
        for (const u32 block : frame.blocks)
            for (u32 warp = 0; warp * 32 < frame.info().launch.threads; ++warp)
                for (const MemoryRequest& request : analyseWarp(frame, std::nullopt, block, warp, 32).requests)
                    costs[report.sites[frame.events[request.events.front()].site]]
                         [frame.buffers[request.buffer].info.space == MemorySpace::Shared] += request.cost;
    }
    std::pair<QStringList, QStringList> both;
    const QString form = "line %1: %2 sectors, %3 wavefronts";
    for (const auto& [line, cost] : costs)
        both.first << form.arg(line.number).arg(cost[0]).arg(cost[1]);
    for (const LineCost& cost : report.lines)
        both.second << form.arg(cost.line.number).arg(cost.sectors).arg(cost.wavefronts);
    return both;
}

std::vector<u32> stableOrder(const Outline& outline) {
    std::vector<u32> order(outline.n);
    std::iota(order.begin(), order.end(), 0);
    std::visit(
        [&](const auto& keys) {
            std::ranges::stable_sort(
                order, [&](u32 a, u32 b) { return outline.spec.descending ? keys[b] < keys[a] : keys[a] < keys[b]; });
        },
        outline.data().keys);
    return order;
}

u64 countEvents(Run& run, const std::function<bool(const Event&)>& test) {
    u64 count = 0;
    for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass)
        count += std::ranges::count_if(wholeFrame(run, pass).events, test);
    return count;
}

QStringList buffersOf(const Frame& frame, Content content) {
    QStringList names;
    for (const BufferState& buffer : frame.buffers)
        if (buffer.info.content == content)
            names << QString::fromStdString(buffer.info.name) +
                         (buffer.info.block == none ? "" : '@' + QString::number(buffer.info.anchor));
    return names;
}

QString tableOf(const Frame& frame, const std::string& name) {
    QStringList words;
    for (const BufferState& buffer : frame.buffers)
        for (const u32 cell : buffer.info.name == name ? buffer.after.values : std::vector<u32>())
            words << QString::fromStdString(buffer.info.tableText(cell));
    return words.join(' ');
}

} // namespace

class PlayTest : public QObject {
    Q_OBJECT

private slots:
    void followsEveryStyle_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("defines");
        QTest::addColumn<bool>("isStable");
        for (const char* name : {"odd_even", "pairs", "structs", "argsort", "two_tiles", "wide_loads", "rank_sort",
                                 "radix_atomics", "grid_sync"})
            QTest::newRow(name) << name << "" << true;
        for (const char* name : {"host_padding", "tile_padding"})
            QTest::newRow(name) << name << "" << false;
        QTest::newRow("halves") << "two_tiles"
                                << "HALVES" << true;
        QTest::newRow("floats") << "odd_even"
                                << "KEY=float SCALE=0.25f BEFORE=< N=9" << true;
        QTest::newRow("64 bits, descending") << "odd_even"
                                             << "KEY=int64_t SCALE=10000000000 BEFORE=> N=12" << true;
    }

    void followsEveryStyle() {
        QFETCH(QString, file);
        QFETCH(QString, defines);
        QFETCH(bool, isStable);
        std::vector<std::string> quiet;
        for (const QString& define : defines.split(' ', Qt::SkipEmptyParts))
            quiet.push_back(define.toStdString());
        std::vector<std::string> loud = quiet;
        loud.emplace_back("EVERY_PASS");
        const QStringList rows = printed(*runCuda("play/" + file + ".cu", loud), "row");
        for (const auto& chosen : {quiet, loud}) {
            const auto run = runCuda("play/" + file + ".cu", chosen);
            const Outline& outline = *run->outline();
            QVERIFY(outline.program->findings.empty());
            QCOMPARE(outline.lastPass(), rows.size());
            // Backwards, which no cache helps.
            for (u32 pass = outline.lastPass(); pass > 0; --pass)
                QCOMPARE(rowText(*run, pass, rows[pass - 1].count(' ') + 1, file == "argsort"), rows[pass - 1]);
            QCOMPARE(replayFault(*run), QString());
            QCOMPARE(outline.can.tellTiesApart, file != "host_padding");
            QVERIFY(std::ranges::all_of(outline.oddElements, &OddElement::isPadding));
            if (isStable)
                QCOMPARE(run->result(), stableOrder(outline));
        }
        // The report also has the kernel that makes the keys.
        auto [shown, reported] = costsOfLines(*runCuda("play/" + file + ".cu", quiet));
        QCOMPARE(shown, file == "grid_sync" ? reported.mid(1) : reported);
    }

    void playsEachCase_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"bitonic_tile", "merge_runs", "radix_split", "warp_shuffle", "equal_ranks",
                                 "missing_barrier", "no_padding", "too_few_threads", "race_across_blocks",
                                 "divergent_barrier", "endless_loop", "block_too_large"})
            QTest::newRow(name) << name;
    }

    void playsEachCase() {
        QFETCH(QString, name);
        const auto run = runCuda(name + ".cu");
        const Outline& outline = *run->outline();
        const ProgramReport& report = *outline.program;
        if (report.exitStatus && outline.n > 0)
            QCOMPARE(rowText(*run, outline.lastPass(), outline.n), QString::fromStdString(report.output).trimmed());
        QCOMPARE(replayFault(*run), QString());
        if (report.findings.empty()) {
            const auto [shown, reported] = costsOfLines(*run);
            QCOMPARE(shown, reported);
        }
        for (const Finding& finding : report.findings) {
            const Frame frame = wholeFrame(*run, finding.pass);
            const FindingMark& mark = frame.findings.at(0);
            QCOMPARE(mark.event != none, finding.witness.access != none);
            if (finding.index) {
                QCOMPARE(frame.buffers.at(mark.buffer).info.name, report.arrayNames[finding.array]);
                QCOMPARE(mark.index, *finding.index);
            }
            for (const auto& [event, witness] :
                 {std::pair(mark.event, finding.witness), std::pair(mark.otherEvent, finding.other)})
                if (event != none && finding.index) {
                    QCOMPARE(frame.events[event].thread, witness.thread);
                    QCOMPARE(report.sites[frame.events[event].site], witness.line);
                }
        }
    }

    void playsEachListing_data() {
        QTest::addColumn<QString>("algorithm");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
    }

    void playsEachListing() {
        QFETCH(QString, algorithm);
        const RunSpec spec{std::make_shared<Dataset>(generate("small", 27)), algorithm.toStdString()};
        BuiltInRun builtIn(spec, backendUnderTest());
        const auto run = programRun(runSource(listingProgram(spec))).open(nullptr, 0, {});
        QCOMPARE(run->outline()->n, 27U);
        QCOMPARE(rowText(*run, run->outline()->lastPass(), 27), rowText(builtIn, builtIn.outline()->lastPass(), 27));
        QCOMPARE(replayFault(*run), QString());
        QVERIFY(std::ranges::all_of(run->outline()->oddElements, &OddElement::isPadding));
        if (run->outline()->can.tellTiesApart && builtIn.result() == stableOrder(*builtIn.outline()))
            QCOMPARE(run->result(), stableOrder(*run->outline()));
        // An index that stands for padding is told by its number, and not compared with a key.
        if (builtIn.outline()->can.showWires && !algorithm.contains("argsort"))
            QVERIFY(run->outline()->can.showWires);
    }

    void stepsJoinUp() {
        for (const char* file : {"play/tile_padding.cu", "play/two_tiles.cu", "warp_shuffle.cu", "radix_split.cu"}) {
            const Frame frame = wholeFrame(*runCuda(file), 1);
            std::vector<BufferState> later = frame.buffers;
            for (BufferState& buffer : later)
                buffer.before = buffer.after;
            for (auto step = static_cast<u32>(frame.steps.size()); step-- > 0;) {
                const Moment moment = momentAt(frame, {1, step});
                for (std::size_t buffer = 0; buffer < later.size(); ++buffer)
                    QCOMPARE(moment.buffers[buffer].after.values, later[buffer].before.values);
                later = moment.buffers;
            }
        }
    }

    void swapsAreTheInversions() {
        for (const char* file : {"play/odd_even.cu", "play/pairs.cu", "play/argsort.cu", "play/grid_sync.cu"}) {
            const auto run = runCuda(file);
            const auto& keys = std::get<std::vector<std::int32_t>>(run->outline()->data().keys);
            u64 inversions = 0;
            for (auto key = keys.begin(); key != keys.end(); ++key)
                inversions += std::count_if(keys.begin(), key, [&](int earlier) { return earlier > *key; });
            QCOMPARE(countEvents(*run, exchanges), inversions);
            QCOMPARE(countEvents(*run, [](const Event& event) { return event.kind == EventKind::Comparator; }),
                     27U * 13);
            QVERIFY(run->outline()->can.showWires);
        }
        QCOMPARE(countEvents(*runCuda("play/host_padding.cu"),
                             [](const Event& event) { return event.kind == EventKind::Comparator; }),
                 15U * 16);
        // A key that is compared and then shifted does not stay.
        QCOMPARE(countEvents(*runCuda("play/wide_loads.cu"),
                             [](const Event& event) { return event.kind == EventKind::Comparator && !event.outcome; }),
                 0U);
    }

    void givesEachArrayItsPlace() {
        QCOMPARE(buffersOf(wholeFrame(*runCuda("play/two_tiles.cu"), 1), Content::Elements).join(' '),
                 "d_keys d_spare ping@0 ping@16 pong@0 pong@16");
        QCOMPARE(buffersOf(wholeFrame(*runCuda("play/two_tiles.cu", {"HALVES"}), 1), Content::Elements).join(' '),
                 "d_keys d_spare tile[0]@0 tile[1]@0 tile[0]@16 tile[1]@16");
        QCOMPARE(buffersOf(wholeFrame(*runCuda("warp_shuffle.cu"), 1), Content::Elements).join(' '),
                 "d_keys registers@0");
        const auto pairs = runCuda("play/pairs.cu");
        QCOMPARE(tableOf(wholeFrame(*pairs, 27), "d_values"), printed(*pairs, "values").front());
        const auto sums = runCuda("play/no_keys.cu");
        QCOMPARE(sums->outline()->n, 0U);
        QCOMPARE(tableOf(wholeFrame(*sums, 1), "d_sums"), printed(*sums, "sums").front());
        QCOMPARE(replayFault(*sums), QString());
    }

    void launchesByKernelsAreTasks() {
        const auto run = runCuda("play/device_launches.cu");
        const TaskTree tree = run->tasks(Viewport::everything());
        QCOMPARE(tree.tasks.size(), run->outline()->program->launches);
        QCOMPARE(tree.tasks.front().range, (Range{0, 27}));
        for (const Task& task : std::span(tree.tasks).subspan(1)) {
            const Range parent = tree.tasks[task.parent].range;
            QVERIFY(parent.begin <= task.range.begin && task.range.end <= parent.end && task.range != parent);
            QCOMPARE(tree.queues[task.queue].sorter, task.range.size() > 4 ? "quicksort" : "selectionSort");
        }
        QCOMPARE(replayFault(*run), QString());
    }

    void takesTheSmallestPrograms() {
        const auto idle = runCuda("play/no_launches.cu");
        QCOMPARE(idle->outline()->lastPass(), 0U);
        QCOMPARE(tableOf(wholeFrame(*idle, 0), "d_keys"), printed(*idle, "result").front());
        QCOMPARE(replayFault(*runCuda("play/odd_even.cu", {"N=1"})), QString());
        const auto several = runCuda("play/several_sorts.cu");
        QCOMPARE(rowText(*several, several->outline()->lastPass(), 6), printed(*several, "result").front());
    }

    void keepsRowsBeyondTheLog() {
        const auto run = runCuda("play/two_tiles.cu", {"N=262144"});
        const Outline& outline = *run->outline();
        QCOMPARE(outline.lastPass(), 15U);
        QVERIFY(!outline.can.tellTiesApart);
        QVERIFY(outline.passes.back().purpose.find("not logged") != std::string::npos);
        QCOMPARE(rowText(*run, 15, outline.n), printed(*run, "result").front());
        QCOMPARE(run->row(3, {}).chunkCount, 262144U / 64);
        QVERIFY(!run->frame(1, {{0, 64}}).events.empty());
    }
};

SORTSCOPE_TEST(PlayTest)

} // namespace sortscope::test

#include "play_test.moc"
