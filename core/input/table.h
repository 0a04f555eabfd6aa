#pragma once

#include "core/input/layout.h"

namespace sortscope {

/// Reads the key column, and the label column if one is asked for.
Dataset readTable(const Source& source, const TextLayout& layout, const ReadOptions& options, const Progress& progress);

/// The index of the column with this name, or this number from 1. Throws InputError, listing the columns.
std::size_t findColumn(const Source& source, std::span<const TablePreview::Column> columns, std::string_view wanted);

} // namespace sortscope
