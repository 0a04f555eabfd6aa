#include "core/bench/timing.h"

#include <algorithm>
#include <chrono>
#include <vector>

namespace sortscope {

Timing timeRepeated(const std::function<void()>& work, const std::function<void()>& prepare, int mostRepeats,
                    double budgetMs) {
    std::vector<double> times;
    for (double spent = 0; std::ssize(times) <= mostRepeats && spent < budgetMs; spent += times.back()) {
        if (prepare)
            prepare();
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    if (times.size() > 1)
        times.erase(times.begin());
    std::ranges::sort(times);
    return {times[times.size() / 2], times.front(), times.back(), static_cast<int>(times.size())};
}

} // namespace sortscope
