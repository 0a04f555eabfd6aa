#include "ui/metrics/totals.h"

#include <QLocale>

namespace sortscope {

PassMetrics totalOf(std::span<const PassMetrics> passes) {
    PassMetrics total{0.0, 0.0, Counts{}};
    const auto add = [](std::optional<double>& sum, const std::optional<double>& part) {
        sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    };
    for (const PassMetrics& pass : passes) {
        add(total.kernelMs, pass.kernelMs);
        add(total.copyMs, pass.copyMs);
        if (!pass.counts || !total.counts) {
            total.counts.reset();
            continue;
        }
        for (const auto member :
             {&Counts::comparisons, &Counts::swaps, &Counts::moves, &Counts::globalBytes, &Counts::steps})
            (*total.counts).*member += (*pass.counts).*member;
    }
    return total;
}

QString timeText(double milliseconds) {
    const auto [value, unit] = milliseconds < 1      ? std::pair(milliseconds * 1000, " µs")
                               : milliseconds < 1000 ? std::pair(milliseconds, " ms")
                                                     : std::pair(milliseconds / 1000, " s");
    return QString::number(value, 'f', value < 100 ? 1 : 0) + QString::fromUtf8(unit);
}

QString bytesText(u64 bytes) {
    return bytes < 1024 ? QString::number(bytes) + " B" : QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1);
}

} // namespace sortscope
