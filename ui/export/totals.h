#pragma once

#include "ui/export/figures.h"

// Counts and times as text, for the counters and for the totals of a comparison.

namespace sortscope {

inline const QString unmeasuredText = QStringLiteral("…");

QString countText(const PassMetrics& metrics, u64 Counts::*member);
QString measuredTime(const std::optional<double>& milliseconds);
QString utilisationText(const RunFigures& run, Range passes);

/// The sums over passes 1 to `last`: the input is no launch. Each part is absent unless all of them have been measured.
PassMetrics totalUpTo(std::span<const PassMetrics> metrics, u32 last);

/// Rows of a name, both runs' figures and their ratio, under a heading.
QList<QStringList> totalsOf(const RunFigures& left, const RunFigures& right);

} // namespace sortscope
