#include "core/files/output/json.h"

#include "core/sorts/algorithms/catalog.h"

namespace sortscope {
namespace {

/// The library's own layouts put every number of an array on a line of its own, or leave out all spaces.
void appendJson(const Json& value, int brokenLevels, int depth, std::string& text) {
    if (!value.is_structured() || value.empty()) {
        text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
        return;
    }
    const bool breaks = depth < brokenLevels && (value.is_object() || value.front().is_structured());
    text += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
        text += item == value.begin() ? "" : breaks ? "," : ", ";
        if (breaks)
            text.append("\n").append(2 * depth + 2, ' ');
        if (value.is_object())
            text += jsonText(item.key()) + ": ";
        appendJson(*item, brokenLevels, depth + 1, text);
    }
    if (breaks)
        text.append("\n").append(2 * depth, ' ');
    text += value.is_object() ? '}' : ']';
}

} // namespace

Json settingsAsJson(std::string_view algorithm, const Settings& settings) {
    Json object = Json::object();
    for (const auto& [name, value] : settings) {
        const SettingInfo& setting = findAlgorithm(algorithm).requireSetting(name);
        object[name] = setting.words.empty() ? Json(value) : Json(setting.text(value));
    }
    return object;
}

std::string jsonText(const Json& value, int brokenLevels) {
    std::string text;
    appendJson(value, brokenLevels, 0, text);
    return text;
}

void JsonStream::startItem(std::string_view name) {
    const bool isFirst = std::exchange(isFirst_, false);
    std::string text = isFirst ? "" : ",";
    text += std::exchange(breaksLine_, false) ? '\n' + std::string(closers_.size(), ' ') : isFirst ? "" : " ";
    out_.write(name.empty() ? text : text + jsonText(name) + ": ");
}

void JsonStream::open(char bracket, std::string_view name) {
    startItem(name);
    out_.write({&bracket, 1});
    closers_ += bracket == '{' ? '}' : ']';
    isFirst_ = true;
}

void JsonStream::close() {
    out_.write(closers_.size() == 1 ? "}\n" : closers_.substr(closers_.size() - 1));
    closers_.pop_back();
    isFirst_ = false;
}

void JsonStream::add(std::string_view name, const Json& value) {
    startItem(name);
    out_.write(jsonText(value));
}

void JsonStream::addMembers(const Json& object) {
    for (auto member = object.begin(); member != object.end(); ++member)
        add(member.key(), *member);
}

void JsonStream::addTexts(std::string_view name, std::span<const std::string> texts) {
    addArray(name, texts.size(), [&](u32 index, std::string& text) { text += jsonText(texts[index]); });
}

void JsonStream::addLongText(std::string_view name, const std::function<void()>& write) {
    startItem(name);
    out_.write("\"");
    write();
    out_.write("\"");
}

} // namespace sortscope
