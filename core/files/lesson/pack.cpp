#include "core/base/error.h"
#include "core/files/lesson/recording.h"

#include <QByteArray>

#include <boost/beast/core/detail/base64.hpp>
#include <zstd.h>

#include <bit>

namespace sortscope {

std::string packPiece(std::string_view piece) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context)
        throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    // A row repeats much of the row before it, which may be megabytes long.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, std::countr_zero(recordingPieceBytes));
    QByteArray frame(static_cast<qsizetype>(ZSTD_compressBound(piece.size())), Qt::Uninitialized);
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), piece.data(), piece.size());
    if (ZSTD_isError(size))
        throw SystemError(std::string("cannot compress the recording: ") + ZSTD_getErrorName(size));
    frame.truncate(static_cast<qsizetype>(size));
    return frame.toBase64().toStdString();
}

std::string unpackPiece(std::string_view text) {
    // Qt's decoder takes ten times as long.
    namespace base64 = boost::beast::detail::base64;
    std::string frame(base64::decoded_size(text.size() + 3), '\0');
    frame.resize(base64::decode(frame.data(), text.data(), text.size()).first);
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size == 0 || size > recordingPieceBytes)
        throw InputError("a piece of its data is not a Zstandard frame of up to 16 MiB");
    std::string piece(size, '\0');
    if (ZSTD_decompress(piece.data(), piece.size(), frame.data(), frame.size()) != size)
        throw InputError("a piece of its data has been changed");
    return piece;
}

} // namespace sortscope
