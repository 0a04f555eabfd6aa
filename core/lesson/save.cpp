#include "core/keys/bytes.h"
#include "core/lesson/checksum.h"
#include "core/lesson/lesson.h"
#include "core/output/escape.h"
#include "core/output/json.h"
#include "core/output/pieces.h"

#include <QByteArray>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sortscope {
namespace {

/// Text can be read and edited, but it is bulky, and would lose a NaN's bits.
bool keysSuitText(const Dataset& data) {
    constexpr u32 mostKeysAsText = 4096;
    const auto hasNan = [](const auto& keys) {
        return std::any_of(keys.begin(), keys.end(), [](auto key) { return std::isnan(static_cast<double>(key)); });
    };
    return data.size() <= mostKeysAsText && !std::visit(hasNan, data.keys);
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

void saveInput(const Dataset& data, PieceWriter& out) {
    out.write(fmt::format(R"({{"name": {}, "type": "{}", "checksum": "{:016x}",)", jsonString(data.name),
                          keyTypeName(data.type()), checksumOfKeys(data.keys)));
    if (keysSuitText(data)) {
        out.write("\n  \"keys\": \"");
        out.writeJoined(data.size(), " ", [&](u32 origin, std::string& text) {
            std::array<char, Dataset::maxKeyChars> digits{};
            text.append(digits.data(), data.writeText(origin, digits.data()));
        });
    } else {
        out.write("\n  \"base64\": \"");
        saveBase64(data, out);
    }
    out.write("\"");
    const auto saveTexts = [&](std::string_view name, const std::vector<std::string>& texts) {
        out.write(fmt::format(",\n  \"{}\": [", name));
        out.writeJoined(texts.size(), ", ", [&](u32 index, std::string& text) { text += jsonString(texts[index]); });
        out.write("]");
    };
    if (data.words)
        saveTexts("words", *data.words);
    if (!data.labels.empty())
        saveTexts("labels", data.labels);
    out.write("}");
}

std::string networkObject(const Network& network) {
    std::vector<std::string> pairs;
    for (const WirePair pair : network.comparators())
        pairs.push_back(fmt::format("[{}, {}]", pair.first, pair.last));
    return fmt::format(R"({{"wires": {}, "comparators": [{}]}})", network.wires, fmt::join(pairs, ", "));
}

std::string positionObject(const Cursor& cursor) {
    const auto member = [](std::string_view name, std::optional<u32> value) {
        return value ? fmt::format(", \"{}\": {}", name, *value) : "";
    };
    return fmt::format("{{\"pass\": {}{}{}}}", cursor.pass, member("step", cursor.step), member("event", cursor.event));
}

std::string notesObject(const std::map<u32, std::string>& notes) {
    std::vector<std::string> members;
    members.reserve(notes.size());
    for (const auto& [pass, note] : notes)
        members.push_back(fmt::format("\n  \"{}\": {}", pass, jsonString(note)));
    return fmt::format("{{{}}}", fmt::join(members, ","));
}

std::string recordedObject(const RecordedRun& recorded) {
    std::vector<std::string> passes;
    passes.reserve(recorded.passes.size());
    for (const RecordedPass& pass : recorded.passes)
        passes.push_back(
            fmt::format("\n  {{\"checksum\": \"{:016x}\", {}}}", pass.checksum, jsonTimes(pass.kernelMs, pass.copyMs)));
    return fmt::format(R"({{"backend": "{}", "device": {}, "passes": [{}]}})", recorded.backend.name(),
                       jsonString(recorded.backend.device), fmt::join(passes, ","));
}

} // namespace

void writeLesson(const Lesson& lesson, OutputFile& file) {
    PieceWriter out(file);
    const auto member = [&](std::string_view name, std::string_view value) {
        out.write(fmt::format(",\n \"{}\": {}", name, value));
    };
    out.write(fmt::format("{{\"sortscope\": {}", Lesson::version));
    member("title", jsonString(lesson.title));
    member("algorithm", jsonString(lesson.spec.algorithm));
    // What `auto` means may change in a later release; the lesson's passes must not.
    member("settings", jsonSettings(resolveSettings(lesson.spec)));
    member("descending", lesson.spec.descending ? "true" : "false");
    if (lesson.spec.network)
        member("network", networkObject(*lesson.spec.network));
    member("position", positionObject(lesson.cursor));
    member("view", jsonString(lesson.view));
    member("notes", notesObject(lesson.notes));
    if (lesson.recorded)
        member("recorded", recordedObject(*lesson.recorded));
    member("input", "");
    saveInput(*lesson.spec.data, out);
    out.write("}\n");
}

} // namespace sortscope
