#pragma once

#include "core/model/moment.h"
#include "ui/scene/scene.h"

// What is wrong with a user's program, in the picture of the pass in which it happens.

namespace sortscope {

struct Sheet;
struct ViewData;

/// Of the findings of a pass, the one that is nearest to the cursor.
struct ShownFinding {
    /// How near the cursor is: in another step, in the pass or step as a whole, at another event of the step, or at it.
    enum Nearness : u8 { Elsewhere, Around, Beside, At };

    const Finding* finding = nullptr;
    /// Without a frame it has no events and no buffer.
    FindingMark mark;
    Nearness nearness = Around;
    /// An index into Frame::events, or `none`.
    u32 cursorEvent = none;
    /// How many more the pass has.
    u32 others = 0;
    /// Where the view has drawn its cells.
    QRectF cells;

    explicit operator bool() const { return finding != nullptr; }
};

ShownFinding findingAt(const ViewData& data, const Cursor& cursor);

QColor colorOfFinding(const Sheet& sheet, const Finding& finding);

/// "T1 writes", or "T1" where the frame does not have its event.
QString witnessText(const Sheet& sheet, const Witness& witness, u32 event);

/// Frames the cells of the sheet's finding.
void markFindingCells(Sheet& sheet, const QRectF& cells);

/// A cell that does not exist, with its index.
void drawMissingCell(Sheet& sheet, const QRectF& rect, std::int64_t index, int size);

/// Takes room for the finding off the bottom of the sheet's area. Draw it last, since it points into the view.
QRectF takeFindingBand(Sheet& sheet);
void drawFindingBand(Sheet& sheet, QRectF band);

} // namespace sortscope
