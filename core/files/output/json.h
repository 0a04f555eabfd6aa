#pragma once

#include "core/files/output/pieces.h"
#include "core/model/spec.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <span>

// All JSON that sortscope writes is built from the library's values, and goes out through here.

namespace sortscope {

using Json = nlohmann::ordered_json;

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

/// Each as a number, or as the word that `--set` takes.
Json settingsAsJson(std::string_view algorithm, const Settings& settings);

/// On one line, except that each member of the outer `brokenLevels` levels gets a line of its own.
std::string jsonText(const Json& value, int brokenLevels = 0);

/// For a document whose arrays are too long to be built first. It starts inside the outer object.
class JsonStream {
public:
    explicit JsonStream(PieceWriter& out) : out_(out) { out_.write("{"); }

    /// Opens an object with '{' or an array with '['. Inside an array it has no name.
    void open(char bracket, std::string_view name = {});
    void close();
    /// What comes next starts a line.
    void breakLine() { breaksLine_ = true; }

    void add(std::string_view name, const Json& value);
    void addMembers(const Json& object);
    /// `append(index, text)` writes an item.
    template <class Append>
    void addArray(std::string_view name, std::size_t count, const Append& append) {
        open('[', name);
        out_.writeJoined(count, ", ", append);
        close();
    }
    void addTexts(std::string_view name, std::span<const std::string> texts);
    /// `write` gives text that needs no escaping.
    void addLongText(std::string_view name, const std::function<void()>& write);

private:
    void startItem(std::string_view name);

    PieceWriter& out_;
    std::string closers_ = "}";
    bool isFirst_ = true;
    bool breaksLine_ = false;
};

} // namespace sortscope
