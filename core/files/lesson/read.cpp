#include "core/base/in_order.h"
#include "core/files/input/list.h"
#include "core/files/input/number.h"
#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/files/lesson/node.h"
#include "core/files/lesson/parse_json.h"
#include "core/files/lesson/recording.h"
#include "core/files/lesson/scene_fields.h"
#include "core/files/lesson/shown_sort.h"
#include "core/keys/bytes.h"
#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "core/sorts/algorithms/catalog.h"

#include <QByteArray>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace sortscope {
namespace {

/// What the most recordings take as base64, with room to spare.
constexpr u64 mostLessonBytes = u64{6} << 30;

KeyVector loadKeys(const LessonNode& input) {
    const KeyType type = parseKeyType(input["type"].text());
    const LessonNode encoded = input["base64"];
    if (!encoded) {
        const RawInput text = RawInput::memory(input["keys"].text(), "input.keys");
        return readList(text, text.bytes(), true, {.type = type}, {}).keys;
    }
    input["keys"].expect(!input["keys"], "left out where there is base64");
    const auto bytes =
        QByteArray::fromBase64Encoding(QByteArray::fromRawData(encoded.text().data(), std::ssize(encoded.text())),
                                       QByteArray::AbortOnBase64DecodingErrors);
    const auto size = static_cast<std::size_t>(bytes.decoded.size());
    encoded.expect(bytes && size % keyBytes(type) == 0 && size / keyBytes(type) <= maxElements, "whole keys in base64");
    return keysFromBytes({bytes.decoded.constData(), size}, type, std::endian::little);
}

std::vector<std::string> loadWords(const LessonNode& words, const Dataset& data) {
    std::vector<std::string> texts;
    for (std::size_t rank = 0; rank < words.size(); ++rank) {
        const std::string& text = texts.emplace_back(words.at(rank).text());
        words.at(rank).expect(isWord(text) || !timeForm(text).empty(), "a word");
    }
    const auto* ranks = std::get_if<std::vector<u32>>(&data.keys);
    words.expect(ranks && std::ranges::all_of(*ranks, [&](u32 rank) { return rank < texts.size(); }),
                 "a list with a word at the index of each uint32 key");
    return texts;
}

Dataset loadInput(const LessonNode& input) {
    input.allowOnly({"name", "type", "keys", "base64", "checksum", "labels", "words"});
    Dataset data{.keys = loadKeys(input), .name = input["name"].optionalText()};
    if (input["checksum"] && input["checksum"].checksum() != checksumOf(data.keys))
        throw InputError("the keys do not match their checksum");
    if (const LessonNode words = input["words"])
        data.words = std::make_shared<const std::vector<std::string>>(loadWords(words, data));
    if (const LessonNode labels = input["labels"]) {
        labels.expect(labels.size() == data.size(), "as long as the keys");
        for (std::size_t origin = 0; origin < labels.size(); ++origin)
            data.labels.push_back(labels.at(origin).text());
    }
    return data;
}

Network loadNetwork(const LessonNode& network) {
    network.allowOnly({"wires", "comparators"});
    const LessonNode comparators = network["comparators"];
    std::vector<WirePair> pairs;
    for (std::size_t index = 0; index < comparators.size(); ++index) {
        const LessonNode pair = comparators.at(index);
        pair.expect(pair.size() == 2, "two wires");
        pairs.push_back({pair.at(0).number(), pair.at(1).number()});
    }
    return scheduleNetwork(network["wires"].number(), pairs);
}

RecordedTimes loadRecordedTimes(const LessonNode& recorded) {
    recorded.allowOnly({"backend", "device", "passes"});
    const std::string backend = recorded["backend"].text();
    recorded["backend"].expect(backend == "cpu" || backend == "cuda", "cpu or cuda");
    RecordedTimes run{{backend == "cuda" ? BackendKind::Cuda : BackendKind::Cpu, recorded["device"].text()}, {}};
    const LessonNode passes = recorded["passes"];
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const LessonNode pass = passes.at(index);
        pass.allowOnly({"checksum", "kernel_ms", "copy_ms"});
        run.passes.push_back({pass["kernel_ms"].time(), pass["copy_ms"].time(), pass["checksum"].checksum()});
    }
    return run;
}

KeyChoice loadKeyChoice(const LessonNode& keys) {
    keys.allowOnly({"array", "none", "type", "offset", "sort", "names"});
    KeyChoice choice{.array = keys["array"].optionalText(),
                     .hasNoKeys = keys["none"].flag(),
                     .offset = keys["offset"].optionalNumber(),
                     .sort = keys["sort"].optionalNumber()};
    keys["offset"].expect(choice.offset.value_or(0) <= 1 << 16, "at most 65536");
    if (keys["type"])
        choice.type = parseKeyType(keys["type"].text());
    for (const std::string& name : keys["names"].names())
        choice.names[name] = keys["names"][name].text();
    return choice;
}

ShownSort loadShownSort(const LessonNode& shown) {
    shown.allowOnly({"first_launch", "array", "type", "offset"});
    ShownSort sort{shown["first_launch"].number()};
    shown["first_launch"].expect(sort.firstLaunch > 0 && sort.firstLaunch <= mostLaunches + 1, "a launch's number");
    if (shown["array"])
        sort = {sort.firstLaunch, shown["array"].number(), parseKeyType(shown["type"].text()),
                shown["offset"].number()};
    shown["offset"].expect(sort.offset <= 1 << 16, "at most 65536");
    return sort;
}

/// In a file, the only run or the only scene may stand at the top level, as both do in version 1.
class LessonLoader {
public:
    Lesson load(const LessonNode& root) {
        std::vector<std::string_view> known = {"sortscope", "title"};
        const auto partsOf = [&](const char* list, const std::vector<std::string_view>& fields) {
            if (!root[list]) {
                known.insert(known.end(), fields.begin(), fields.end());
                return std::vector{root};
            }
            known.emplace_back(list);
            root[list].expect(root[list].size() > 0 && root[list].size() <= mostParts, "a list of 1 to 10,000");
            std::vector<LessonNode> parts;
            for (std::size_t index = 0; index < root[list].size(); ++index)
                parts.emplace_back(root[list].at(index)).allowOnly(fields);
            return parts;
        };
        const std::vector<LessonNode> runs = partsOf(
            "runs", {"algorithm", "settings", "descending", "network", "notes", "recorded", "input", "recording"});
        const std::vector<LessonNode> scenes = partsOf("scenes", sceneFields());
        root.allowOnly(known);
        lesson_ = {root["title"].optionalText(), {}, {}, static_cast<bool>(root["scenes"])};
        for (const LessonNode& run : runs)
            lesson_.runs.push_back(loadRun(run));
        for (const LessonNode& node : scenes) {
            LessonScene& scene = lesson_.scenes.emplace_back(loadScene(node, lesson_.runs));
            scene.cursor.pass = passOf(scene.run, scene.cursor.pass);
        }
        return std::move(lesson_);
    }

private:
    static constexpr std::size_t mostParts = 10'000;

    u32 runNumber(const LessonNode& number) const {
        number.expect(number.number() < lesson_.runs.size(), "the number of a run that stands before it");
        return number.number();
    }

    std::shared_ptr<const GeneratedKeys> loadGenerated(const LessonNode& input) {
        input.allowOnly({"name", "type", "generate", "n", "seed", "checksum"});
        const KeyRecipe recipe{input["generate"].text(), input["n"].number(), parseKeyType(input["type"].text()),
                               input["seed"] ? input["seed"].integer<u64>() : KeyRecipe().seed};
        input["n"].expect(recipe.n <= maxElements, fmt::format("at most {}", maxElements));
        // Refuses a shape that there is not.
        generate(recipe.shape, 0);
        const std::string name = input["name"].optionalText();
        const auto checksum = input["checksum"] ? std::optional(input["checksum"].checksum()) : std::nullopt;
        auto& shared = generated_[{recipe.shape, recipe.n, recipe.type, recipe.seed, name, checksum}];
        if (!shared)
            shared = std::make_shared<const GeneratedKeys>(recipe, name, checksum);
        return shared;
    }

    void loadRunKeys(const LessonNode& input, LessonRun& run) {
        if (input.isNumber()) {
            run.spec.data = lesson_.runs[runNumber(input)].spec.data;
            run.generated = lesson_.runs[runNumber(input)].generated;
        } else if (!input["generate"]) {
            run.spec.data = std::make_shared<Dataset>(loadInput(input));
        } else if (const auto keys = loadGenerated(input); keys->recipe.n > LessonRun::mostSmallKeys) {
            run.generated = keys;
        } else {
            run.spec.data = keys->get();
        }
        run.awaitsCheck = run.keyCount() > LessonRun::mostSmallKeys;
    }

    static RunSpec loadSpec(const LessonNode& run) {
        RunSpec spec{.algorithm = run["algorithm"].text(), .descending = run["descending"].flag()};
        for (const std::string& name : run["settings"].names()) {
            const SettingInfo& setting = findAlgorithm(spec.algorithm).requireSetting(name);
            const LessonNode value = run["settings"][name];
            spec.settings[name] = setting.words.empty() ? value.number() : setting.valueOfWord(value.text());
        }
        if (run["network"])
            spec.network = loadNetwork(run["network"]);
        return spec;
    }

    std::shared_ptr<const Capture> loadCapture(const LessonNode& data) {
        if (data.isNumber()) {
            const std::optional<RunOpener>& other = lesson_.runs[runNumber(data)].recording;
            data.expect(other.has_value(), "the number of a run that has a recording");
            return other->program->capture;
        }
        pieces_ += data.size();
        if (pieces_ > mostRecordingPieces)
            throw InputError("its recordings are larger than the limit of 4 GiB");
        std::size_t next = 0;
        InOrder<std::string> unpacking;
        const auto nextPiece = [&] {
            for (; next < data.size() && !unpacking.isFull(); ++next)
                unpacking.add([&text = data.at(next).text()] { return unpackPiece(text); });
            return unpacking.isEmpty() ? std::string() : unpacking.takeFirst();
        };
        try {
            return std::make_shared<const Capture>(readRecords(nextPiece));
        } catch (const InputError& error) {
            throw InputError(fmt::format("in its recording, {}", error.what()));
        }
    }

    RunOpener loadRecording(const LessonNode& recording) {
        recording.allowOnly({"keys", "shown", "data"});
        const KeyChoice choice = loadKeyChoice(recording["keys"]);
        const auto capture = loadCapture(recording["data"]);
        if (!recording["shown"])
            return programRun(std::make_shared<const ProgramRecording>(capture, choice));
        const ShownSort shown = loadShownSort(recording["shown"]);
        auto found = showAgain(capture, choice, shown);
        shifts_.back() = std::int64_t{shown.firstLaunch} - ShownSort::of(*found).firstLaunch;
        return programRun(std::move(found));
    }

    u32 passOf(std::size_t run, u32 saved) const {
        return saved == 0 ? 0 : static_cast<u32>(std::clamp<std::int64_t>(saved + shifts_[run], 0, none - 1));
    }

    LessonRun loadRun(const LessonNode& node) {
        LessonRun run;
        shifts_.push_back(0);
        if (node["recording"]) {
            for (const char* name : {"algorithm", "settings", "descending", "network", "recorded", "input"})
                node[name].expect(!node[name], "left out where there is a recording");
            run.spec = run.recording.emplace(loadRecording(node["recording"])).spec;
        } else {
            run.spec = loadSpec(node);
            loadRunKeys(node["input"], run);
        }
        for (const auto& [pass, note] : loadNotes(node["notes"])) {
            std::string& joined = run.notes[passOf(lesson_.runs.size(), pass)];
            joined += (joined.empty() ? "" : "\n") + note;
        }
        if (node["recorded"])
            run.recorded = loadRecordedTimes(node["recorded"]);
        return run;
    }

    Lesson lesson_;
    std::size_t pieces_ = 0;
    /// Runs that name the same keys share them.
    std::map<std::tuple<std::string, u32, KeyType, u64, std::string, std::optional<u64>>,
             std::shared_ptr<const GeneratedKeys>>
        generated_;
    /// By run: how much later its passes are now numbered than when it was saved.
    std::vector<std::int64_t> shifts_;
};

} // namespace

bool isLesson(const RawInput& source) {
    const std::string_view start = trimSpaces(source.bytes().substr(0, 64));
    return source.extension() == Lesson::extension ||
           (start.starts_with('{') && trimSpaces(start.substr(1)).starts_with("\"sortscope\""));
}

std::string readLessonTitle(const RawInput& source) {
    return LessonNode(parseLessonJson(source.decoded()), "")["title"].optionalText();
}

Lesson readLesson(const RawInput& source) {
    if (source.bytes().size() > mostLessonBytes)
        throw source.error("this file is too large: a lesson has up to 6 GiB");
    const LessonJson json = parseLessonJson(source.decoded());
    if (!json.contains("sortscope"))
        throw source.error("this is not a sortscope lesson");
    const LessonNode root(json, "");
    u32 version = 0;
    try {
        version = root["sortscope"].number();
        root["sortscope"].expect(version > 0, "a version from 1 up");
        if (version <= Lesson::version)
            return LessonLoader().load(root);
    } catch (const InputError& error) {
        throw source.error(fmt::format("the lesson is damaged: {}", error.what()));
    }
    throw source.error(
        fmt::format("the lesson has format version {}, and this sortscope reads up to {}; it needs a newer sortscope",
                    version, Lesson::version));
}

} // namespace sortscope
