#include "core/files/input/list.h"
#include "core/files/input/number.h"
#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/keys/bytes.h"
#include "core/keys/words.h"

#include <QByteArray>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace sortscope {
namespace {

/// The library's own objects keep the last of two members with one name, and would lose the first unseen.
template <class Name, class Value, class... Rest>
struct UniqueMembers : std::map<Name, Value, Rest...> {
    using std::map<Name, Value, Rest...>::map;

    Value& operator[](const Name& name) {
        const auto [member, isNew] = this->try_emplace(name);
        if (!isNew)
            throw InputError(quoteToken(name));
        return member->second;
    }
};

using LessonJson = nlohmann::basic_json<UniqueMembers>;

/// A value in the file that knows its own path, so that a complaint can name it. An absent one is null.
class LessonNode {
public:
    LessonNode(const LessonJson& value, std::string path) : value_(&value), path_(std::move(path)) {}

    explicit operator bool() const { return !value_->is_null(); }

    LessonNode operator[](const std::string& name) const {
        static const LessonJson absent;
        expect(value_->is_object() || value_->is_null(), "an object");
        const auto found = value_->find(name);
        return {found == value_->end() ? absent : *found, path_.empty() ? name : path_ + '.' + name};
    }

    std::vector<std::string> names() const {
        expect(value_->is_object() || value_->is_null(), "an object");
        std::vector<std::string> names;
        for (auto member = value_->begin(); member != value_->end(); ++member)
            names.push_back(member.key());
        return names;
    }

    /// A misspelt name would otherwise lose its value unseen.
    void allowOnly(std::initializer_list<std::string_view> known) const {
        for (const std::string& name : names()) {
            if (std::find(known.begin(), known.end(), name) == known.end())
                throw InputError(fmt::format("it has the unknown field {}", quoteToken(name)));
        }
    }

    std::size_t size() const { return expect(value_->is_array(), "an array").size(); }
    LessonNode at(std::size_t index) const { return {(*value_)[index], path_ + '[' + std::to_string(index) + ']'}; }
    const std::string& text() const { return expect(value_->is_string(), "text").get_ref<const std::string&>(); }
    std::string optionalText() const { return *this ? text() : ""; }
    bool flag() const { return *this && expect(value_->is_boolean(), "true or false").get<bool>(); }

    u32 number() const {
        return expect(value_->is_number_unsigned() && value_->get<u64>() < none, "a whole number").get<u32>();
    }

    std::optional<u32> optionalNumber() const { return *this ? std::optional(number()) : std::nullopt; }

    std::optional<double> time() const {
        if (!*this)
            return std::nullopt;
        return expect(value_->is_number() && value_->get<double>() >= 0, "a time in milliseconds").get<double>();
    }

    u64 checksum() const {
        u64 checksum = 0;
        const char* const end = text().data() + text().size();
        expect(text().size() == 16 && std::from_chars(text().data(), end, checksum, 16).ptr == end, "16 hex digits");
        return checksum;
    }

    const LessonJson& expect(bool holds, std::string_view what) const {
        if (!holds)
            throw InputError(fmt::format("{} must be {}", path_.empty() ? "it" : quoteToken(path_), what));
        return *value_;
    }

private:
    const LessonJson* value_;
    std::string path_;
};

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

RunSpec loadSpec(const LessonNode& root) {
    RunSpec spec{.data = std::make_shared<Dataset>(loadInput(root["input"])),
                 .algorithm = root["algorithm"].text(),
                 .descending = root["descending"].flag()};
    for (const std::string& name : root["settings"].names())
        spec.settings[name] = root["settings"][name].number();
    if (root["network"])
        spec.network = loadNetwork(root["network"]);
    return spec;
}

Lesson loadVersion1(const LessonNode& root) {
    root.allowOnly({"sortscope", "title", "algorithm", "settings", "descending", "network", "position", "view", "notes",
                    "recorded", "input"});
    Lesson lesson{.title = root["title"].optionalText(), .spec = loadSpec(root), .view = root["view"].optionalText()};
    const LessonNode position = root["position"];
    position.allowOnly({"pass", "step", "event"});
    lesson.cursor = {position["pass"].optionalNumber().value_or(0), position["step"].optionalNumber(),
                     position["event"].optionalNumber()};
    position["event"].expect(lesson.cursor.step || !lesson.cursor.event, "inside a step");
    for (const std::string& name : root["notes"].names()) {
        const LessonNode note = root["notes"][name];
        u32 pass = 0;
        note.expect(parseKey(name, pass) == Misfit::None && !lesson.notes.contains(pass), "named by a pass's number");
        lesson.notes[pass] = note.text();
    }
    if (root["recorded"])
        lesson.recorded = loadRecordedTimes(root["recorded"]);
    return lesson;
}

LessonJson parseLessonJson(const RawInput& text) {
    const std::string_view bytes = text.bytes();
    try {
        return LessonJson::parse(bytes);
    } catch (const LessonJson::parse_error& error) {
        const std::size_t at = std::min(error.byte - 1, bytes.size());
        throw text.errorAt(bytes.data() + at, at == bytes.size() ? "the lesson is damaged: it ends too early"
                                                                 : "the lesson is damaged: this is not valid JSON");
    } catch (const LessonJson::out_of_range&) {
        throw text.error("the lesson is damaged: a number in it is too large");
    } catch (const InputError& name) {
        throw text.error(fmt::format("the lesson is damaged: it has two notes or fields called {}; join them into one",
                                     name.what()));
    }
}

} // namespace

bool isLesson(const RawInput& source) {
    const std::string_view start = trimSpaces(source.bytes().substr(0, 64));
    return source.extension() == Lesson::extension ||
           (start.starts_with('{') && trimSpaces(start.substr(1)).starts_with("\"sortscope\""));
}

Lesson readLesson(const RawInput& source) {
    const LessonJson json = parseLessonJson(source.decoded());
    if (!json.contains("sortscope"))
        throw source.error("this is not a sortscope lesson");
    const LessonNode root(json, "");
    u32 version = 0;
    try {
        version = root["sortscope"].number();
        root["sortscope"].expect(version > 0, "a version from 1 up");
        if (version <= Lesson::version)
            return loadVersion1(root);
    } catch (const InputError& error) {
        throw source.error(fmt::format("the lesson is damaged: {}", error.what()));
    }
    throw source.error(
        fmt::format("the lesson has format version {}, and this sortscope reads up to {}; it needs a newer sortscope",
                    version, Lesson::version));
}

} // namespace sortscope
