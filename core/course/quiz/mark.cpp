#include "core/base/text.h"
#include "core/course/quiz/question.h"
#include "core/files/input/number.h"
#include "core/files/input/raw_input.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

std::vector<std::string> answerWords(std::string_view answer) {
    static const QRegularExpression separators(R"((?:[\s,;:=|()\[\]{}]|\band\b)+)");
    std::vector<std::string> words;
    for (const QString& word : QString::fromUtf8(answer).toLower().split(separators, Qt::SkipEmptyParts))
        words.push_back(word.toStdString());
    return words;
}

/// An answer in keys that are words. These may hold spaces, so the longest that fits is taken. Letter case counts only
/// between keys that differ in nothing else.
std::vector<std::string> answerKeys(std::string_view answer, std::vector<std::string> keys) {
    std::ranges::stable_sort(keys, std::greater(), &std::string::size);
    QStringList patterns;
    for (const std::string& key : keys) {
        const QString word = QString::fromStdString(key);
        const auto same = [&](const std::string& other) {
            return word.compare(other.c_str(), Qt::CaseInsensitive) == 0;
        };
        patterns << (std::ranges::count_if(keys, same) > 1 ? "(" : "((?i)") +
                        QRegularExpression::escape(word).replace("\\\"", "\"+") + ')';
    }
    const QString separators = R"(\s,;:|()[\]{}")";
    const QRegularExpression token("(?:" + patterns.join('|') + ")(?![^" + separators + "])|[^" + separators + "]+");
    std::vector<std::string> words;
    for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromUtf8(answer)))
        words.push_back(match.lastCapturedIndex() > 0 ? keys[match.lastCapturedIndex() - 1]
                                                      : match.captured().toLower().toStdString());
    return words;
}

std::vector<u32> answerNumbers(const std::vector<std::string>& words) {
    std::vector<u32> numbers;
    for (const std::string& word : words)
        if (parseKey(word, numbers.emplace_back()) != Misfit::None)
            throw InputError(quoteToken(word) + " is not a whole number from 0 up");
    return numbers;
}

/// Keys are compared, not elements, since equal keys cannot be told apart in an answer.
bool namesKey(const Outline& outline, const std::string& word, u32 origin) {
    const bool namesPadding = word == "pad" || word == "." || word == "_";
    if (outline.data().words)
        return outline.isPadding(origin) ? namesPadding : word == outline.data().text(origin);
    if (namesPadding)
        return outline.isPadding(origin);
    return std::visit(
        [&]<class Key>(const std::vector<Key>& keys) {
            Key key{};
            const Misfit misfit = parseKey(word, key);
            if (misfit == Misfit::NotANumber)
                throw InputError(quoteToken(word) + " is not a number");
            return misfit == Misfit::None && !outline.isPadding(origin) &&
                   (key == keys[origin] || (std::isnan(double(key)) && std::isnan(double(keys[origin]))));
        },
        outline.data().keys);
}

// Each of these says what is wrong with an answer of its kind, or nothing if it is right.

std::string mistakeInRow(const Question& question, const std::vector<std::string>& words) {
    const Outline& outline = *question.outline;
    if (words.size() != outline.length)
        throw InputError(
            withNumbers("the array has {} cell{s}, and this answer has {}", {outline.length, words.size()}));
    // To the end, since a later word may be no key at all.
    u32 wrong = none;
    for (u32 index = 0; index < outline.length; ++index)
        if (!namesKey(outline, words[index], question.answer[index]))
            wrong = lesser(wrong, index);
    if (wrong == none)
        return "";
    const std::vector<u32>& before = question.before.values;
    const auto from = std::find(before.begin(), before.end(), question.answer[wrong]) - before.begin();
    return fmt::format("Index {} {} {}{}, not {}. ", wrong, from == wrong ? "keeps" : "gets",
                       cellText(outline, question.answer[wrong]),
                       from == wrong ? "" : fmt::format(" from index {}", from), words[wrong]);
}

std::string mistakeInSwaps(const Question& question, const std::vector<std::string>& words) {
    const std::vector<u32> numbers =
        answerNumbers(words == std::vector<std::string>{"none"} ? std::vector<std::string>() : words);
    if (numbers.size() % 2 != 0)
        throw InputError("write each pair as two indices, such as 0:1");
    std::vector<bool> chosen(question.pairs.size());
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        const auto pair = std::find_if(question.pairs.begin(), question.pairs.end(), [&](WirePair each) {
            return each == WirePair{numbers[i], numbers[i + 1]} || each == WirePair{numbers[i + 1], numbers[i]};
        });
        if (pair == question.pairs.end())
            throw InputError(pairText({numbers[i], numbers[i + 1]}) + " is not a comparator of this pass");
        chosen[pair - question.pairs.begin()] = true;
    }
    for (u32 i = 0; i < question.pairs.size(); ++i) {
        const WirePair pair = question.pairs[i];
        if (chosen[i] != std::binary_search(question.answer.begin(), question.answer.end(), i))
            return fmt::format(
                "{} {}: index {} should get {}, and has {}. ", pairText(pair), chosen[i] ? "does not swap" : "swaps",
                pair.first, cellText(*question.outline, question.after.values[pair.first]),
                chosen[i] ? "it already" : cellText(*question.outline, question.before.values[pair.first]));
    }
    return "";
}

std::string mistakeInNumbers(const Question& question, std::vector<std::string> words) {
    // Where the two are named, their order does not matter.
    if (question.kind == QuestionKind::WorkAndSpan && words.size() == 4) {
        if (words[0] == "span")
            std::rotate(words.begin(), words.begin() + 2, words.end());
        if (words[0] == "work" && words[2] == "span")
            words = {words[1], words[3]};
    }
    std::vector<u32> numbers = answerNumbers(words);
    if (numbers.size() != question.answer.size())
        throw InputError(withNumbers("the answer is {} number{s}", {question.answer.size()}));
    if (question.kind == QuestionKind::Partner)
        std::sort(numbers.begin(), numbers.end());
    return numbers == question.answer ? "" : fmt::format("The answer is {}. ", question.answerText);
}

} // namespace

Mark markAnswer(const Question& question, std::string_view answer) {
    const auto& keys = question.outline->data().words;
    const std::vector<std::string> words =
        keys && question.kind == QuestionKind::NextRow ? answerKeys(answer, *keys) : answerWords(answer);
    const std::string mistake = question.kind == QuestionKind::NextRow ? mistakeInRow(question, words)
                                : question.kind == QuestionKind::Swaps ? mistakeInSwaps(question, words)
                                                                       : mistakeInNumbers(question, words);
    return {mistake.empty(), mistake + question.reason};
}

} // namespace sortscope
