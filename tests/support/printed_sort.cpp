#include "tests/support/printed_sort.h"

#include <algorithm>

namespace sortscope::test {

std::vector<double> numbersAfter(Run& run, u32 pass) {
    const Outline& outline = *run.outline();
    std::vector<double> numbers;
    for (const u32 element : run.row(pass).values)
        if (element != none && !outline.isPadding(element))
            numbers.push_back(QByteArray::fromStdString(outline.text(element)).toDouble());
    return numbers;
}

QString differenceFromPrinted(const std::shared_ptr<const ProgramRecording>& recording, const QByteArray& printed) {
    const QByteArrayList lines = printed.trimmed().split('\n');
    if (lines.size() < 2)
        return "the program printed no result";
    const std::unique_ptr<Run> run = programRun(recording).open(nullptr, 0, {});
    const bool isFloat = run->outline()->data().type() == KeyType::Float32;
    const auto isSame = [&](double key, const QByteArray& text) {
        return isFloat ? static_cast<float>(key) == text.toFloat() : key == text.toDouble();
    };
    if (!std::ranges::equal(numbersAfter(*run, 0), lines[lines.size() - 2].trimmed().split(' '), isSame))
        return "it does not start on the input";
    if (!std::ranges::equal(numbersAfter(*run, run->outline()->lastPass()), lines.back().trimmed().split(' '), isSame))
        return "it does not end on the result";
    return {};
}

} // namespace sortscope::test
