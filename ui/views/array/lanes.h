#pragma once

#include "ui/views/array/stage.h"
#include "ui/views/common/keys.h"

namespace sortscope {

/// A band of the Array view that holds one global buffer, or one tile of all blocks. Its parts run top to bottom.
struct Lane {
    QString name;
    /// Indices into Moment::buffers. None for a buffer that this pass does not use.
    std::vector<u32> buffers;
    bool shared = false;
    bool holdsIndices = false;
    /// Its share of the height, against that of the other lanes in use.
    double weight = 1;

    /// The names and directions of chunks.
    QRectF heading;
    QRectF body;
    QRectF values;
    /// The users' labels, or the indices that the lane holds.
    QRectF names;
    /// Arcs, and arrows to the next lane.
    QRectF below;

    /// It then has only its heading.
    bool isIdle() const { return buffers.empty(); }
    QRectF panel() const { return heading.united(body); }
    double top() const { return heading.top(); }
    double bottom() const { return names.bottom(); }
};

/// Where everything in the Array view lies. What a pass works on gets the room.
struct Lanes {
    Lanes(const Sheet& sheet, const Frame& frame, const Stage& stage, bool hasGrid);

    ViewKind style;
    Slots axis;
    QRectF gutter;
    QRectF ruler;
    QRectF plot;
    /// For the merge grid, or the tables of a digit. Empty if there is neither, or no room.
    QRectF aside;
    /// For other tables: beside the lanes, below them, or in their place in a program that has no keys.
    QRectF tables;
    std::vector<Lane> lanes;

    /// Labels thin out: they alternate between two lines, and then only every `stride`th index has one.
    int typeSize = 0;
    u32 labelLines = 1;
    u32 labelStride = 1;
    bool labelsInCells = false;
    /// The type of the users' labels, and of stored indices, which is 0 where they have no room.
    int nameSize = 0;
    int indexSize = 0;
    /// The room that is kept at each end of the plot for labels that are wider than their slots.
    double overhang = 0;
    /// The level that bars grow from: above 0 if some keys are negative.
    double zeroLevel = 0;
    /// The levels at the foot and the top of a lane. A zoom in on keys that lie close together narrows them.
    double lowestLevel = 0;
    double highestLevel = 1;

    const Lane* laneOf(u32 buffer) const;
    /// Cells of a buffer with their labels, or the place just outside it. Empty if they are out of view.
    QRectF cellsOf(const Lane& lane, const BufferInfo& buffer, std::int64_t index, u32 count = 1) const;
    /// The y of a level in a lane.
    double heightOf(const Lane& lane, double level) const;
    /// The bar, cell or dot of a key at a column.
    QRectF markOf(const Lane& lane, u32 column, const KeyLook& look) const;

private:
    u32 lanesInUse() const;
    void placeTables(const Sheet& sheet, const Frame& frame, const Stage& stage, bool hasGrid);
    void makeRoomOutside(const Outline& outline, Range range);
    void fitLabels(const Sheet& sheet);
    void stack(const Sheet& sheet, const Frame& frame, const Stage& stage);

    /// The width of a cell that lies outside its array, and the room in which it must stay.
    double outsideWidth_ = 0;
    QRectF bounds_;
};

/// Whether a buffer is a table, or samples, that a built-in sort's picture shows at this stage.
bool isTableInSight(const Stage& stage, u32 buffer);

/// Whether some pass of a built-in sort has tables.
bool hasTables(const Outline& outline);

/// The width that a picture of this width leaves to the lanes, near enough to choose a viewport.
double laneWidth(const Outline& outline, double width);

} // namespace sortscope
