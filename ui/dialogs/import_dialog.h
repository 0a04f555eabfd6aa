#pragma once

#include "core/files/input/read.h"

#include <QString>

class QWidget;

namespace sortscope {

struct ImportQuestion {
    QString sourceName;
    /// Present where a column is to be chosen.
    std::optional<TablePreview> preview;
    ReadOptions tried;
    /// Why the last try failed, or what is in doubt.
    QString problem;
    /// The ways to read it, other than by a column of the preview.
    std::vector<Reading> readings;
};

/// Asks what the data cannot say for itself: which reading is meant, a table's key and label columns, over a preview of
/// its first rows, and the key type and decimal mark. Nothing, if the user cancels.
std::optional<ReadOptions> askHowToRead(QWidget* parent, const ImportQuestion& question);

} // namespace sortscope
