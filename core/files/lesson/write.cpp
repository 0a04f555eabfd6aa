#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/files/output/json.h"
#include "core/keys/bytes.h"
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

std::string checksumText(u64 checksum) {
    return fmt::format("{:016x}", checksum);
}

void saveInput(const Dataset& data, JsonStream& json, PieceWriter& out) {
    json.addMembers(
        {{"name", data.name}, {"type", keyTypeName(data.type())}, {"checksum", checksumText(checksumOf(data.keys))}});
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

} // namespace

void writeLesson(const Lesson& lesson, OutputFile& file) {
    PieceWriter out(file);
    JsonStream json(out);
    const auto addLine = [&](std::string_view name, const Json& value) {
        json.breakLine();
        json.add(name, value);
    };
    const auto openLine = [&](std::string_view name) {
        json.breakLine();
        json.open('{', name);
    };
    json.add("sortscope", Lesson::version);
    addLine("title", lesson.title);
    addLine("algorithm", lesson.spec.algorithm);
    // What `auto` means may change in a later release; the lesson's passes must not.
    addLine("settings", resolveSettings(lesson.spec));
    addLine("descending", lesson.spec.descending);
    if (const auto& network = lesson.spec.network) {
        Json pairs = Json::array();
        for (const WirePair pair : network->comparators())
            pairs.push_back({pair.first, pair.last});
        addLine("network", {{"wires", network->wires}, {"comparators", pairs}});
    }
    Json position = {{"pass", lesson.cursor.pass}};
    if (lesson.cursor.step)
        position["step"] = *lesson.cursor.step;
    if (lesson.cursor.event)
        position["event"] = *lesson.cursor.event;
    addLine("position", position);
    addLine("view", lesson.view);
    openLine("notes");
    for (const auto& [pass, note] : lesson.notes)
        addLine(std::to_string(pass), note);
    json.close();
    if (const auto& recorded = lesson.recorded) {
        openLine("recorded");
        json.addMembers({{"backend", recorded->backend.name()}, {"device", recorded->backend.device}});
        json.open('[', "passes");
        for (const RecordedPass& pass : recorded->passes)
            addLine({}, {{"checksum", checksumText(pass.checksum)},
                         {"kernel_ms", orNull(pass.kernelMs)},
                         {"copy_ms", orNull(pass.copyMs)}});
        json.close();
        json.close();
    }
    openLine("input");
    saveInput(*lesson.spec.data, json, out);
    json.close();
    json.close();
}

} // namespace sortscope
