#pragma once

#include "core/recorded/play/program_run.h"

#include <QStringList>

namespace sortscope::test {

/// A pass's row, without its padding and unwritten cells.
std::vector<double> numbersAfter(Run& run, u32 pass);

/// The programs in tests/data/record print their keys before and after a sort. Says how a recording differs from the
/// last two lines, or nothing if it starts on the one and ends on the other.
QString differenceFromPrinted(const std::shared_ptr<const ProgramRecording>& recording, const QByteArray& printed);

} // namespace sortscope::test
