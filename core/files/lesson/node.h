#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

namespace sortscope {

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
    LessonNode() = default;
    LessonNode(const LessonJson& value, std::string path) : value_(&value), path_(std::move(path)) {}

    explicit operator bool() const { return !value_->is_null(); }

    bool isNumber() const { return value_->is_number(); }

    LessonNode operator[](const std::string& name) const {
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
    void allowOnly(const std::vector<std::string_view>& known) const {
        for (const std::string& name : names()) {
            if (std::find(known.begin(), known.end(), name) == known.end())
                throw InputError(fmt::format("it has the unknown field {}", quoteToken(name)));
        }
    }

    std::size_t size() const { return expect(value_->is_array(), "an array").size(); }
    const LessonNode& sized(std::size_t items) const {
        expect(size() == items, fmt::format("a list of {}", items));
        return *this;
    }
    LessonNode at(std::size_t index) const { return {(*value_)[index], path_ + '[' + std::to_string(index) + ']'}; }
    const std::string& text() const { return expect(value_->is_string(), "text").get_ref<const std::string&>(); }
    std::string optionalText() const { return *this ? text() : ""; }
    bool flag() const { return *this && expect(value_->is_boolean(), "true or false").get<bool>(); }

    u32 number() const {
        return expect(value_->is_number_unsigned() && value_->get<u64>() < none, "a whole number").get<u32>();
    }

    template <class Integer>
    Integer integer() const {
        return expect(value_->is_number_unsigned()
                          ? std::in_range<Integer>(value_->get<u64>())
                          : value_->is_number_integer() && std::in_range<Integer>(value_->get<std::int64_t>()),
                      "a whole number")
            .template get<Integer>();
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
    static inline const LessonJson absent;

    const LessonJson* value_ = &absent;
    std::string path_;
};

} // namespace sortscope
