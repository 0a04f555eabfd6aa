#pragma once

#include "core/model/outline.h"
#include "core/model/row.h"

namespace sortscope {

/// Makes rows of arrays that lie in the host's memory.
class RowMaker {
public:
    explicit RowMaker(std::shared_ptr<const Outline> outline) : outline_(std::move(outline)) {}

    /// `cells` has an element or `none` for each of the outline's cells. The row has no chunks.
    Row window(const std::vector<u32>& cells, const Viewport& viewport);

private:
    Summary summarise(const std::vector<u32>& cells, Range range, const Viewport& viewport);

    std::shared_ptr<const Outline> outline_;
    /// By element, once a summary has needed them.
    std::vector<float> levels_;
};

/// Its index, or `none`.
u32 findElement(const std::vector<u32>& cells, u32 element);

} // namespace sortscope
