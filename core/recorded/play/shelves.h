#pragma once

#include "core/recorded/play/steps.h"

namespace sortscope {

/// What a buffer of a frame shows of one array, in one block if it is shared. With `none` for the array, it is what the
/// lanes of a block offer in a shuffle.
struct Shelf {
    u32 array = none;
    KeyField field;
    u32 firstCell = 0;
    bool isTypeKnown = true;
};

/// A buffer of a frame, and a cell of it.
struct Spot {
    u32 buffer = none;
    u32 index = none;
};

/// Gives the arrays of a program their buffers in a frame: a lane for each region of keys, tiles under the keys that
/// they hold, and tables for the rest.
class Shelves {
public:
    Shelves(const Playback& playback, Frame& frame) : playback_(playback), frame_(frame) {}

    /// The regions come first.
    void addRegion(Shelf shelf, BufferState buffer);
    void addTiles(std::span<const TimedAccess> accesses);
    /// Adds the tables that show what a global array holds beside keys.
    void addTablesOf(u32 array);

    /// One for each of the frame's buffers.
    const std::vector<Shelf>& all() const { return shelves_; }
    /// Of an access that covers a key in a region or a tile, or shuffles one. Otherwise its buffer is `none`.
    Spot keySpot(u32 access) const;
    /// Of the word at some byte of an array. Its table is added if it is not there yet.
    Spot tableSpot(u32 array, u32 block, u32 offset);
    /// Of a shuffle that carries no key. It is typed like the array that its value came from.
    Spot laneSpot(const Access& shuffle);
    /// Any buffer that shows the array, for a cell that may lie outside it.
    u32 bufferOf(u32 array, u32 block);

private:
    struct Tile {
        /// The cells that the block uses, and the different elements that it stores there.
        u32 cells = 0;
        u32 elements = 0;
        u32 firstBuffer = none;
        /// Less than `cells` where one array is two buffers, which the keys go between.
        u32 partCells = 0;
        u32 anchor = 0;
    };
    /// The columns of the keys that a block loads from global memory, and of those that it stores there.
    using Reach = std::array<Range, 2>;

    bool isShared(u32 array) const { return array == none || playback_.isShared(array); }
    Spot regionSpot(const Access& access) const;
    u32 tileCellOf(const Access& access) const;
    void placeTiles(u32 array, std::map<u32, Tile>& byBlock, std::map<u32, Reach>& reaches);
    u32 add(Shelf shelf, BufferState buffer);

    const Playback& playback_;
    Frame& frame_;
    std::vector<Shelf> shelves_;
    u32 regions_ = 0;
    /// By array and block.
    std::map<u32, std::map<u32, Tile>> tiles_;
    /// By array, block and the byte within a struct.
    std::map<std::array<u32, 3>, u32> tables_;
};

} // namespace sortscope
