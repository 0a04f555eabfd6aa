#include "core/files/lesson/parse_json.h"

#include <fmt/format.h>

#include <map>

namespace sortscope {
namespace {

/// Nearly all of a large lesson is a few long strings, which the library would read one character at a time. So it
/// gets the text without them, and they are put back afterwards.
class LongStrings {
public:
    explicit LongStrings(std::string_view json) {
        std::size_t copied = 0;
        for (std::size_t open = json.find('"'); open != json.npos;) {
            const std::size_t close = closingQuote(json, open);
            if (close == json.npos)
                break;
            const std::string_view content = json.substr(open + 1, close - open - 1);
            if (content.size() >= shortest && isPlain(content) && !isName(json.substr(close + 1))) {
                rest_.append(json, copied, open + 1 - copied).append("\\u0000" + std::to_string(open));
                taken_['\0' + std::to_string(open)] = content;
                copied = close;
                seams_[rest_.size()] = copied;
            }
            open = json.find('"', close + 1);
        }
        rest_.append(json, copied);
    }

    const std::string& rest() const { return rest_; }

    std::size_t offsetInWhole(std::size_t offsetInRest) const {
        const auto [inRest, inWhole] = *std::prev(seams_.upper_bound(offsetInRest));
        return offsetInRest - inRest + inWhole;
    }

    void putBack(LessonJson& root) {
        for (std::vector<LessonJson*> open = {&root}; !open.empty() && !taken_.empty();) {
            LessonJson& value = *open.back();
            open.pop_back();
            if (value.is_structured()) {
                for (LessonJson& item : value)
                    open.push_back(&item);
            } else if (value.is_string()) {
                if (const auto found = taken_.extract(value.get_ref<const std::string&>()))
                    value.get_ref<std::string&>() = found.mapped();
            }
        }
    }

private:
    static constexpr std::size_t shortest = 4096;

    static std::size_t closingQuote(std::string_view json, std::size_t open) {
        for (std::size_t quote = open;;) {
            quote = json.find('"', quote + 1);
            if (quote == json.npos || (quote - json.find_last_not_of('\\', quote - 1)) % 2 == 1)
                return quote;
        }
    }

    static bool isPlain(std::string_view content) {
        u8 special = 0;
        for (const char letter : content)
            special |= static_cast<u8>(letter == '\\') | static_cast<u8>(static_cast<u8>(letter) < ' ');
        return special == 0;
    }

    static bool isName(std::string_view after) {
        const std::size_t next = after.find_first_not_of(" \t\r\n");
        return next != after.npos && after[next] == ':';
    }

    std::string rest_;
    /// By what stands in their place.
    std::map<std::string, std::string_view> taken_;
    /// From these offsets on, the rest and the whole run alike.
    std::map<std::size_t, std::size_t> seams_ = {{0, 0}};
};

} // namespace

LessonJson parseLessonJson(const RawInput& text) {
    const std::string_view bytes = text.bytes();
    LongStrings strings(bytes);
    try {
        LessonJson json = LessonJson::parse(strings.rest());
        strings.putBack(json);
        return json;
    } catch (const LessonJson::parse_error& error) {
        const std::size_t at = std::min(strings.offsetInWhole(error.byte - 1), bytes.size());
        throw text.errorAt(bytes.data() + at, at == bytes.size() ? "the lesson is damaged: it ends too early"
                                                                 : "the lesson is damaged: this is not valid JSON");
    } catch (const LessonJson::out_of_range&) {
        throw text.error("the lesson is damaged: a number in it is too large");
    } catch (const InputError& name) {
        throw text.error(fmt::format("the lesson is damaged: it has two notes or fields called {}; join them into one",
                                     name.what()));
    }
}

} // namespace sortscope
