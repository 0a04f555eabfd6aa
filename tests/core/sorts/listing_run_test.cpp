#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "core/recorded/play/program_run.h"
#include "core/recorded/program/run_program.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/listing.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>

using namespace sortscope;

/// Each listing runs as a user's program does, and is held against the built-in sort. They share no sorting code.
class ListingRunTest : public QObject {
    Q_OBJECT

    /// The value that a listing pads with. A key that has it cannot be told from the padding there.
    static std::string paddingText(const RunSpec& spec) {
        const auto last = [&]<class Key>(const std::vector<Key>& keys) -> std::string {
            using Limits = std::numeric_limits<decltype(+Key())>;
            if constexpr (std::is_integral_v<Key>)
                return std::to_string(spec.descending ? Limits::min() : Limits::max());
            else if (std::ranges::any_of(keys, [](Key key) { return std::isnan(key); }))
                return "nan";
            return spec.descending ? "-inf" : "inf";
        };
        return std::visit(last, spec.data->keys);
    }

    static QString keysAfter(Run& run, u32 pass, const RunSpec& spec) {
        const std::string padding = paddingText(spec);
        const Outline& outline = *run.outline();
        QStringList keys;
        for (const u32 element : run.row(pass).values)
            keys << QString::fromStdString(element == none              ? "unwritten"
                                           : outline.isPadding(element) ? padding
                                                                        : outline.text(element));
        return keys.join(' ');
    }

    static bool printsTheResult(const std::string& output, BuiltInRun& builtIn) {
        const Dataset& data = builtIn.outline()->data();
        const QStringList printed = QString::fromStdString(output).trimmed().split(' ', Qt::SkipEmptyParts);
        return std::ranges::equal(printed, builtIn.result(), [&](const QString& text, u32 origin) {
            const QString key = QString::fromStdString(data.text(origin));
            return text == key || (data.type() == KeyType::Float32 && text.toFloat() == key.toFloat()) ||
                   (data.type() == KeyType::Float64 && text.toDouble() == key.toDouble());
        });
    }

    static std::shared_ptr<const Capture> captureOf(const RunSpec& spec) {
        return runProgram({.paths = {"listing.cu"}, .texts = {{"listing.cu", listingProgram(spec)}}});
    }

    /// What a launch left in the listing's array that stands for the built-in's, with no search for the keys.
    static QString keysLeft(const ProgramRecording& recording, BuiltInRun& builtIn, u32 pass) {
        const Outline& outline = *builtIn.outline();
        const Frame frame = builtIn.frame(pass, {{0, 1}}, Logging::Off);
        const std::string& buffer = frame.buffers[frame.target].info.name;
        const bool indices = buffer == "indices";
        const std::vector<std::string>& names = recording.capture->report.arrayNames;
        const auto name = std::ranges::find(names, indices ? "d_indices" : buffer == "keys" ? "d_keys" : "d_other");
        const auto array = static_cast<u32>(name - names.begin());
        const CapturedArray& captured = recording.capture->arrays.at(array);
        const KeyType type = indices || outline.data().type() < KeyType::Int32 ? KeyType::Int32 : outline.data().type();
        const KeyField field = {type, captured.cellBytes};
        QStringList keys;
        for (const u64 bits : field.read(recording.history, array, {0, captured.cells()}, launchTime(pass)))
            keys << QString::fromStdString(!indices           ? field.text(bits)
                                           : bits < outline.n ? outline.text(static_cast<u32>(bits))
                                                              : paddingText(outline.spec));
        return keys.join(' ');
    }

    static QString firstDifference(BuiltInRun& builtIn, const std::function<QString(u32 pass)>& keysOfListing) {
        for (u32 pass = 1; pass <= builtIn.outline()->lastPass(); ++pass) {
            const QString got = keysOfListing(pass);
            if (const QString wanted = keysAfter(builtIn, pass, builtIn.outline()->spec); got != wanted) {
                const qsizetype from = got.lastIndexOf(' ', std::ranges::mismatch(got, wanted).in1 - got.begin()) + 1;
                return QString("pass %1 gives, from index %2, %3, not %4")
                    .arg(pass)
                    .arg(got.left(from).count(' '))
                    .arg(got.mid(from, 90), wanted.mid(from, 90));
            }
        }
        return {};
    }

    static QString faultOfListing(const ProgramRecording& recording, BuiltInRun& builtIn) {
        const Outline& outline = *builtIn.outline();
        const ProgramReport& report = recording.capture->report;
        if (!report.findings.empty())
            return QString::fromStdString(report.findings.front().message);
        if (report.exitStatus != 0 || !printsTheResult(report.output, builtIn))
            return QString::fromStdString("it prints " + report.output);
        if (report.launches != outline.lastPass())
            return QString("%1 launches for %2 passes").arg(report.launches).arg(outline.lastPass());
        for (u32 pass = 1; pass <= outline.lastPass(); ++pass) {
            const CapturedLaunch& launch = recording.capture->launches[pass - 1];
            const PassInfo ran = {.kernel = launch.kernel, .launch = {launch.blocks(), launch.threads()}};
            const std::string shown = outline.source->launchLine(outline.passes[pass]);
            if (shown != ran.launchLine() && shown != ran.kernel)
                return QString::fromStdString(ran.launchLine() + " is shown as " + shown);
        }
        return firstDifference(builtIn, [&](u32 pass) { return keysLeft(recording, builtIn, pass); });
    }

    /// The same once the keys have been found unaided, as a user sees it.
    static QString faultOfRun(const std::shared_ptr<const ProgramRecording>& recording, BuiltInRun& builtIn) {
        const Outline& outline = *builtIn.outline();
        if (!recording->report.findings.empty())
            return QString::fromStdString(recording->report.findings.front().message);
        if (outline.lastPass() == 0 || outline.n < 2)
            return {};
        const std::unique_ptr<Run> run = programRun(recording).open(nullptr, defaultMemoryBudget, {});
        if (run->outline()->lastPass() != outline.lastPass())
            return QString("its run has %1 of %2 passes").arg(run->outline()->lastPass()).arg(outline.lastPass());
        return firstDifference(builtIn, [&](u32 pass) { return keysAfter(*run, pass, outline.spec); });
    }

    static void addCase(const RunSpec& spec) {
        static int count = 0;
        QTest::addRow("%d: %s", ++count, qPrintable(test::describeSpec(spec))) << spec;
    }

private slots:
    void givesTheSamePasses_data() {
        QTest::addColumn<RunSpec>("spec");
        std::mt19937_64 random(20270102);
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const auto randomUpTo = [&](u32 least, u32 most) {
                const u32 limit = algorithm.maxN <= 1 << 16 ? std::min(algorithm.maxN, 100U) : algorithm.maxN;
                return std::min(static_cast<u32>(least + random() % (most - least + 1)), limit);
            };
            addCase({std::make_shared<Dataset>(generate("small", algorithm.exampleN)), algorithm.name});
            for (const Settings& choice : test::everyChoice(algorithm)) {
                addCase({test::awkwardKeys("random", 1100, KeyType::Int32), algorithm.name, choice});
                addCase({test::awkwardKeys("random", 150, KeyType::Float64), algorithm.name, choice});
            }
            // Above 1,024 keys the sorts share their work out differently.
            std::vector<u32> sizes = {randomUpTo(0, 1), randomUpTo(3, 31), randomUpTo(1025, 1500)};
            if (!algorithm.settings.empty())
                sizes.insert(sizes.end(), {randomUpTo(32, 128), randomUpTo(129, 400)});
            for (std::size_t round = 0; round < sizes.size(); ++round) {
                const std::string_view shape = inputShapes()[random() % inputShapes().size()].name;
                const KeyType type = keyTypes()[random() % keyTypes().size()];
                RunSpec spec = {
                    test::awkwardKeys(shape, sizes[round], type, random()), algorithm.name, {}, round % 2 == 1};
                spec.settings = test::randomSettings(spec, random());
                addCase(spec);
            }
        }

        // What random settings seldom reach.
        const auto keys = std::make_shared<Dataset>(generate("small", 75));
        addCase({keys, "merge-path", {{"items", 3}, {"tile", 12}, {"ways", 4}}});
        addCase({keys, "bitonic-tiled", {{"tile", 4}, {"fuse", 3}}, true});
        addCase({keys, "bitonic-tiled", {{"tile", 4}, {"segment", 16}}});
        addCase({keys, "quick", {{"leaf", 8}, {"max-depth", 3}}});
        addCase({keys, "quick3", {{"chunks", 3}, {"network", 2}, {"brute", 4}, {"max-depth", 1}}, true});
        addCase({keys, "quick3", {{"chunks", 1}, {"network", 32}}});
        addCase({test::keysOf<std::int8_t>({5, -128, 127, -1, 0, 64}), "radix", {{"radix", 4}}, true});
        addCase({test::awkwardKeys("random", 40, KeyType::Float32), "radix", {}, true});
        for (const char* algorithm : {"radix-msd", "sample"}) {
            addCase({test::awkwardKeys("zipf", 1100, KeyType::Int64), algorithm, {{"buckets", 8}, {"tile", 64}}});
            addCase({test::awkwardKeys("few-distinct", 1100, KeyType::Float32), algorithm, {{"tile", 48}}, true});
        }
        for (const char* shape : {"random", "zipf"})
            addCase({std::make_shared<Dataset>(generate(shape, 1100)),
                     "radix-msd",
                     {{"buckets", 8}, {"tile", 64}, {"gather", 1}}});
        addCase({keys, "radix-msd", {{"tile", 32}, {"gather", 1}}, true});
        const std::vector<WirePair> own = {{1, 0}, {2, 3}, {0, 2}, {1, 3}, {0, 1}, {2, 3}};
        addCase({test::keysOf<int>({3, 9, 7, 1}), "network", {}, false, scheduleNetwork(4, own)});
        addCase({test::keysOf<int>({1, 2}), "network", {}, false, Network{2, {}}});
    }

    void givesTheSamePasses() {
        QFETCH(RunSpec, spec);
        BuiltInRun builtIn(spec, test::backendUnderTest());
        const auto recording = std::make_shared<const ProgramRecording>(captureOf(spec));
        QString fault = faultOfListing(*recording, builtIn);
        QVERIFY2(fault.isEmpty(), qPrintable(fault));
        fault = faultOfRun(recording, builtIn);
        QVERIFY2(fault.isEmpty(), qPrintable(fault));
    }

    void usersTextStaysText() {
        const std::vector<std::string> words = {"z\\",           "b\"); exit(3); (\"", "a?\?/",
                                                "d%s@keys@ Key", "c\t\u200b1",         "é*/"};
        Dataset data = keysOfWords(words);
        data.name = "keys\n#error code\r#error code \\";
        const auto capture = captureOf({std::make_shared<Dataset>(data), "merge"});
        QCOMPARE(capture->report.exitStatus, 0);
        QCOMPARE(QString::fromStdString(capture->report.output),
                 "a?\?/ b\"); exit(3); (\" c\t\u200b1 d%s@keys@ Key é*/ z\\\n");
    }
};

SORTSCOPE_TEST(ListingRunTest)
#include "listing_run_test.moc"
