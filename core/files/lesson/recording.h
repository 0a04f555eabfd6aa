#pragma once

#include "core/recorded/capture.h"

#include <functional>

// A capture as a stream of records, which is cut into pieces that are compressed one by one: see docs/formats.md.

namespace sortscope {

inline constexpr std::size_t recordingPieceBytes = std::size_t{1} << 24;
/// Of all the recordings in a lesson. That is 4 GiB.
inline constexpr std::size_t mostRecordingPieces = 256;

using PieceSink = std::function<void(std::string piece)>;
/// Gives an empty piece after the last.
using PieceSource = std::function<std::string()>;

/// Throws InputError for a capture that readRecords() would refuse for its size.
void writeRecords(const Capture& capture, const PieceSink& sink);

/// The capture is valid. Throws InputError.
Capture readRecords(const PieceSource& source);

/// A Zstandard frame, in base64.
std::string packPiece(std::string_view piece);
/// Throws InputError for one that is damaged, empty or too large.
std::string unpackPiece(std::string_view text);

} // namespace sortscope
