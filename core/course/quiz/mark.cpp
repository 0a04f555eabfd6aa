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
    static const QRegularExpression separators(R"((?:[\s,;:|()\[\]{}]|\band\b)+)");
    std::vector<std::string> words;
    for (const QString& word :
         QString::fromStdString(std::string(answer)).toLower().split(separators, Qt::SkipEmptyParts))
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
    for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromStdString(std::string(answer))))
        words.push_back(match.lastCapturedIndex() > 0 ? keys[match.lastCapturedIndex() - 1]
                                                      : match.captured().toLower().toStdString());
    return words;
}

std::vector<u32> answerNumbers(const std::vector<std::string>& words) {
    std::vector<u32> numbers;
    for (const std::string& word : words)
        if (const Misfit misfit = parseKey(word, numbers.emplace_back()); misfit != Misfit::None)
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

Mark markRow(const Question& question, const std::vector<std::string>& words) {
    const Outline& outline = *question.outline;
    if (words.size() != outline.length)
        throw InputError(
            withNumbers("the array has {} cell{s}, and this answer has {}", {outline.length, words.size()}));
    Mark mark;
    for (u32 index = 0; index < outline.length; ++index)
        if (!namesKey(outline, words[index], question.answer[index]))
            mark.wrongIndices.push_back(index);
    if (!mark.wrongIndices.empty()) {
        const u32 index = mark.wrongIndices.front();
        const std::vector<u32>& before = question.before.values;
        const auto from =
            static_cast<u32>(std::find(before.begin(), before.end(), question.answer[index]) - before.begin());
        mark.explanation = fmt::format("Index {} {} {}{}, not {}. ", index, from == index ? "keeps" : "gets",
                                       cellText(outline, question.answer[index]),
                                       from == index ? "" : fmt::format(" from index {}", from), words[index]);
    }
    return mark;
}

Mark markSwaps(const Question& question, const std::vector<std::string>& words) {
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
    Mark mark;
    for (u32 i = 0; i < question.pairs.size(); ++i) {
        const WirePair pair = question.pairs[i];
        if (chosen[i] == std::binary_search(question.answer.begin(), question.answer.end(), i))
            continue;
        if (mark.wrongIndices.empty())
            mark.explanation = fmt::format(
                "{} {}: index {} should get {}, and has {}. ", pairText(pair), chosen[i] ? "does not swap" : "swaps",
                pair.first, cellText(*question.outline, question.after.values[pair.first]),
                chosen[i] ? "it already" : cellText(*question.outline, question.before.values[pair.first]));
        mark.wrongIndices.insert(mark.wrongIndices.end(), {pair.first, pair.last});
    }
    return mark;
}

} // namespace

Mark markAnswer(const Question& question, std::string_view answer) {
    const auto& keys = question.outline->data().words;
    const std::vector<std::string> words =
        keys && question.kind == QuestionKind::NextRow ? answerKeys(answer, *keys) : answerWords(answer);
    Mark mark;
    if (question.kind == QuestionKind::NextRow || question.kind == QuestionKind::Swaps) {
        mark = question.kind == QuestionKind::NextRow ? markRow(question, words) : markSwaps(question, words);
        mark.right = mark.wrongIndices.empty();
    } else {
        std::vector<u32> numbers = answerNumbers(words);
        if (numbers.size() != question.answer.size())
            throw InputError(withNumbers("the answer is {} number{s}", {question.answer.size()}));
        if (question.kind == QuestionKind::Partner)
            std::sort(numbers.begin(), numbers.end());
        mark.right = numbers == question.answer;
        mark.explanation = mark.right ? "" : fmt::format("The answer is {}. ", question.answerText);
    }
    mark.explanation += question.reason;
    return mark;
}

} // namespace sortscope
