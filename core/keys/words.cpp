#include "core/keys/words.h"

#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

/// UTF-8, whose bytes are in the order of the code points.
std::string withoutCaseAndAccents(const std::string& word) {
    QString text = QString::fromStdString(word).normalized(QString::NormalizationForm_D).toCaseFolded();
    text.removeIf([](QChar c) { return c.category() == QChar::Mark_NonSpacing; });
    return text.toStdString();
}

} // namespace

bool isWord(std::string_view text) {
    constexpr std::size_t maxWordBytes = 200;
    static const QRegularExpression word(
        R"(^(?!.*(?:\w[([]|\.(?:csv|tsv|txt|json|npy|bin|dat)$))\pL[^\p{Cc}={}<>\\\x{FFFE}\x{FFFF}]*\z)");
    return text.size() <= maxWordBytes && word.match(QString::fromUtf8(text)).hasMatch();
}

std::string timeForm(std::string_view text) {
    static const QRegularExpression time(
        R"(^(?:\d{4}-\d\d-\d\d(?:[ T](?1))?|(\d\d?(?::\d\d){1,2}(?:\.\d{1,9})?Z?))\z)");
    static const QRegularExpression digit(R"(\d)");
    QString form = QString::fromUtf8(text);
    return time.match(form).hasMatch() ? form.replace(digit, "0").toStdString() : "";
}

Dataset keysOfWords(std::span<const std::string> words) {
    std::vector<std::pair<std::string, u32>> order;
    order.reserve(words.size());
    for (const std::string& word : words)
        order.emplace_back(withoutCaseAndAccents(word) + '\0' + word, order.size());
    std::ranges::sort(order);
    std::vector<std::string> distinct;
    std::vector<u32> ranks(words.size());
    for (const auto& [form, origin] : order) {
        if (distinct.empty() || distinct.back() != words[origin])
            distinct.push_back(words[origin]);
        ranks[origin] = static_cast<u32>(distinct.size() - 1);
    }
    return {.keys = std::move(ranks), .words = std::make_shared<const std::vector<std::string>>(std::move(distinct))};
}

Dataset withKey(Dataset data, u32 origin, const Dataset& key) {
    data.recipe.reset();
    if (!data.words) {
        std::visit([&]<class Keys>(Keys& keys) { keys[origin] = std::get<Keys>(key.keys).front(); }, data.keys);
        return data;
    }
    std::vector<std::string> words;
    words.reserve(data.size());
    for (u32 each = 0; each < data.size(); ++each)
        words.push_back(each == origin ? key.text(0) : data.text(each));
    Dataset ranked = keysOfWords(words);
    return {std::move(ranked.keys), std::move(data.labels), std::move(data.name), std::move(ranked.words)};
}

std::string quotedWord(std::string_view word) {
    static const QRegularExpression bare(R"(^[\pL\pM\d_-]+$)");
    QString text = QString::fromUtf8(word);
    return bare.match(text).hasMatch() ? std::string(word) : '"' + text.replace('"', "\"\"").toStdString() + '"';
}

} // namespace sortscope
