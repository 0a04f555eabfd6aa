#include "core/base/in_order.h"
#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/files/lesson/recording.h"
#include "core/files/lesson/scene_fields.h"
#include "core/files/lesson/shown_sort.h"
#include "core/files/output/json.h"
#include "core/keys/bytes.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"

#include <QByteArray>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sortscope {
namespace {

/// Text can be read and edited, but it is bulky, and would lose a NaN's bits.
bool keysSuitText(const Dataset& data) {
    const auto hasNan = [](const auto& keys) {
        return std::any_of(keys.begin(), keys.end(), [](auto key) { return std::isnan(static_cast<double>(key)); });
    };
    return data.size() <= LessonRun::mostSmallKeys && !std::visit(hasNan, data.keys);
}

void saveBase64(const Dataset& data, PieceWriter& out) {
    static_assert(std::endian::native == std::endian::little);
    const std::string_view bytes = bytesOf(data.keys);
    // Whole triples, so that only the last piece ends in padding.
    constexpr std::size_t itemBytes = 24;
    out.writePieces((bytes.size() + itemBytes - 1) / itemBytes, [&](Range items, std::string& text) {
        const std::string_view piece = bytes.substr(items.begin * itemBytes, items.size() * itemBytes);
        text = QByteArray::fromRawData(piece.data(), std::ssize(piece)).toBase64().toStdString();
    });
}

std::string checksumText(u64 checksum) {
    return fmt::format("{:016x}", checksum);
}

/// The recipe that is saved in place of a large input, if it still gives those keys.
std::optional<KeyRecipe> recipeToSave(const LessonRun& run) {
    if (run.generated)
        return run.generated->recipe;
    const Dataset& data = *run.spec.data;
    const std::optional<KeyRecipe>& recipe = data.recipe;
    return recipe && data.size() > LessonRun::mostSmallKeys && data.labels.empty() && !data.words &&
                   data.keys == generate(recipe->shape, recipe->n, recipe->type, recipe->seed).keys
               ? recipe
               : std::nullopt;
}

Json inputHeadJson(const Dataset& data) {
    return {{"name", data.name}, {"type", keyTypeName(data.type())}, {"checksum", checksumText(checksumOf(data.keys))}};
}

void saveInput(const Dataset& data, JsonStream& json, PieceWriter& out) {
    json.addMembers(inputHeadJson(data));
    json.breakLine();
    if (keysSuitText(data)) {
        json.addLongText("keys", [&] {
            out.writeJoined(data.size(), " ", [&](u32 origin, std::string& text) {
                std::array<char, Dataset::maxKeyChars> digits{};
                text.append(digits.data(), data.writeText(origin, digits.data()));
            });
        });
    } else {
        json.addLongText("base64", [&] { saveBase64(data, out); });
    }
    const auto saveTexts = [&](std::string_view name, const std::vector<std::string>& texts) {
        json.breakLine();
        json.addTexts(name, texts);
    };
    if (data.words)
        saveTexts("words", *data.words);
    if (!data.labels.empty())
        saveTexts("labels", data.labels);
}

Json keyChoiceJson(const KeyChoice& choice) {
    Json json = Json::object();
    if (!choice.array.empty())
        json["array"] = choice.array;
    if (choice.hasNoKeys)
        json["none"] = true;
    if (choice.type)
        json["type"] = keyTypeName(*choice.type);
    if (choice.offset)
        json["offset"] = *choice.offset;
    if (choice.sort)
        json["sort"] = *choice.sort;
    if (!choice.names.empty())
        json["names"] = choice.names;
    return json;
}

Json shownSortJson(const ShownSort& shown) {
    Json json = {{"first_launch", shown.firstLaunch}};
    if (shown.array != none)
        json.update({{"array", shown.array}, {"type", keyTypeName(shown.type)}, {"offset", shown.offset}});
    return json;
}

class LessonWriter {
public:
    LessonWriter(const Lesson& lesson, OutputFile& file) : lesson_(lesson), out_(file) {}

    /// An only scene or run stands at the top level, where scripts for version 1 look for its fields.
    void write() {
        const bool listsRuns = lesson_.runs.size() > 1;
        json_.add("sortscope", Lesson::version);
        addLine("title", lesson_.title);
        if (!lesson_.isLecture()) {
            json_.breakLine();
            json_.addMembers(sceneJson(lesson_.scene(), listsRuns));
        } else {
            openLine('[', "scenes");
            for (const LessonScene& scene : lesson_.scenes)
                addLine({}, sceneJson(scene, listsRuns));
            json_.close();
        }
        if (listsRuns) {
            openLine('[', "runs");
            for (const LessonRun& run : lesson_.runs) {
                openLine('{', {});
                writeRun(run);
                json_.close();
            }
            json_.close();
        } else {
            writeRun(lesson_.run());
        }
        json_.close();
    }

private:
    void addLine(std::string_view name, const Json& value) {
        json_.breakLine();
        json_.add(name, value);
    }

    void openLine(char bracket, std::string_view name) {
        json_.breakLine();
        json_.open(bracket, name);
    }

    /// Gives the number of an earlier run that has the same keys or the same capture, if there is one.
    bool addReference(std::string_view name, const void* shared, const LessonRun& run) {
        const auto [first, isNew] = firstRunWith_.try_emplace(shared, &run - lesson_.runs.data());
        if (!isNew)
            addLine(name, first->second);
        return !isNew;
    }

    void writeRun(const LessonRun& run) {
        // Kept until the next run's are at hand, which are often the same.
        spec_ = run.opener().spec;
        if (!run.recording)
            writeSort(spec_);
        openLine('{', "notes");
        for (const auto& [pass, note] : run.notes)
            addLine(std::to_string(pass), note);
        json_.close();
        if (run.recording)
            return writeRecording(*run.recording->program, run);
        if (run.recorded)
            writeTimes(*run.recorded);
        if (const std::optional<KeyRecipe> recipe = recipeToSave(run)) {
            Json input = inputHeadJson(*spec_.data);
            input.update({{"generate", recipe->shape}, {"n", recipe->n}, {"seed", recipe->seed}});
            return addLine("input", input);
        }
        if (addReference("input", run.spec.data.get(), run))
            return;
        openLine('{', "input");
        saveInput(*run.spec.data, json_, out_);
        json_.close();
    }

    void writeSort(const RunSpec& spec) {
        addLine("algorithm", spec.algorithm);
        // What `auto` means may change in a later release; the lesson's passes must not.
        addLine("settings", settingsAsJson(spec.algorithm, resolveSettings(spec)));
        addLine("descending", spec.descending);
        if (const auto& network = spec.network) {
            Json pairs = Json::array();
            for (const WirePair pair : network->comparators())
                pairs.push_back({pair.first, pair.last});
            addLine("network", {{"wires", network->wires}, {"comparators", pairs}});
        }
    }

    void writeTimes(const RecordedTimes& recorded) {
        openLine('{', "recorded");
        json_.addMembers({{"backend", recorded.backend.name()}, {"device", recorded.backend.device}});
        json_.open('[', "passes");
        for (const RecordedPass& pass : recorded.passes)
            addLine({}, {{"checksum", checksumText(pass.checksum)},
                         {"kernel_ms", orNull(pass.kernelMs)},
                         {"copy_ms", orNull(pass.copyMs)}});
        json_.close();
        json_.close();
    }

    void writeRecording(const ProgramRecording& recording, const LessonRun& run) {
        openLine('{', "recording");
        json_.add("keys", keyChoiceJson(recording.choice));
        json_.add("shown", shownSortJson(ShownSort::of(recording)));
        if (!addReference("data", recording.capture.get(), run)) {
            openLine('[', "data");
            // All cores pack pieces while this one cuts the next and writes the last.
            InOrder<std::string> packing;
            const auto writeFirst = [&] { json_.addLongText({}, [&] { out_.write(packing.takeFirst()); }); };
            writeRecords(*recording.capture, [&](std::string piece) {
                if (++pieces_ > mostRecordingPieces)
                    throw InputError("the recordings are too large for a lesson, which holds 4 GiB; use fewer keys");
                packing.add([piece = std::move(piece)] { return packPiece(piece); });
                if (packing.isFull())
                    writeFirst();
            });
            while (!packing.isEmpty())
                writeFirst();
            json_.close();
        }
        json_.close();
    }

    const Lesson& lesson_;
    RunSpec spec_;
    PieceWriter out_;
    JsonStream json_{out_};
    std::map<const void*, std::ptrdiff_t> firstRunWith_;
    std::size_t pieces_ = 0;
};

} // namespace

void writeLesson(const Lesson& lesson, OutputFile& file) {
    LessonWriter(lesson, file).write();
}

} // namespace sortscope
