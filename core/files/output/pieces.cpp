#include "core/files/output/pieces.h"

#include "core/base/parallel.h"

namespace sortscope {

PieceWriter::PieceWriter(OutputFile& out) : out_(out), pieces_(4 * coreCount()) {}

void PieceWriter::writePieces(std::size_t count, const Format& format) {
    constexpr u32 pieceItems = 1U << 13;
    const auto total = static_cast<u32>(count);
    const auto atOnce = static_cast<u32>(pieces_.size());
    for (u32 first = 0; first < total; first += atOnce * pieceItems) {
        const u32 used = lesser(atOnce, divideUp(total - first, pieceItems));
        parallelFor(used, 1, [&](Range range) {
            for (u32 piece = range.begin; piece < range.end; ++piece) {
                const u32 begin = first + piece * pieceItems;
                // Neighbouring strings share a cache line, which each append would fight over.
                std::string text = std::move(pieces_[piece]);
                format({begin, lesser(begin + pieceItems, total)}, text);
                pieces_[piece] = std::move(text);
            }
        });
        for (u32 piece = 0; piece < used; ++piece)
            out_.write(pieces_[piece]);
    }
}

} // namespace sortscope
