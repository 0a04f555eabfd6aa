#pragma once

#include "core/model/metrics.h"

#include <QString>

#include <span>

namespace sortscope {

/// The sums over some passes. Each part is absent unless all of them have been measured.
PassMetrics totalOf(std::span<const PassMetrics> passes);

/// "4.1 µs", "1.25 ms", "2.3 s".
QString timeText(double milliseconds);
/// "256 B", "1.5 MiB".
QString bytesText(u64 bytes);

/// Stands for what has not been measured yet.
inline const QString unmeasuredText = QStringLiteral("…");

} // namespace sortscope
