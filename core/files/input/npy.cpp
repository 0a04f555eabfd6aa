#include "core/files/input/npy.h"

#include "core/files/input/tokens.h"
#include "core/keys/bytes.h"

#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>

#include <fmt/format.h>

namespace sortscope {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyHeader {
    /// "<f8".
    std::string descr;
    bool columnByColumn = false;
    std::vector<u64> shape;
    std::string_view payload;
};

std::vector<u64> parseNpyShape(const RawInput& source, const QString& tuple) {
    std::vector<u64> shape;
    for (const QString& extent : tuple.simplified().remove(' ').remove('L').split(',', Qt::SkipEmptyParts)) {
        bool valid = false;
        shape.push_back(extent.toULongLong(&valid));
        if (!valid)
            throw source.error(
                fmt::format("the NumPy header has the impossible size {}", quoteToken(extent.toStdString())));
    }
    if (shape.size() > 2)
        throw source.error(fmt::format("the array has {} dimensions; save it with one or two", shape.size()));
    return shape;
}

NpyHeader parseNpyHeader(const RawInput& source) {
    constexpr std::size_t lengthAt = 8;
    constexpr std::size_t longestHeader = 1U << 16;
    const std::string_view bytes = source.bytes();
    if (!isNpy(source) || bytes.size() < lengthAt + 4)
        throw source.error("this is not a whole NumPy file");
    const auto version = static_cast<u8>(bytes[npyMagic.size()]);
    if (version < 1 || version > 3)
        throw source.error(fmt::format("this NumPy file has version {}; the known ones are 1 to 3", version));
    const std::size_t start = lengthAt + (version == 1 ? 2 : 4);
    const std::size_t length =
        version == 1 ? qFromLittleEndian<quint16>(&bytes[lengthAt]) : qFromLittleEndian<quint32>(&bytes[lengthAt]);
    if (length > bytes.size() - start || length > longestHeader)
        throw source.error(fmt::format("the NumPy header claims {} bytes, which is more than there are", length));

    const QString text = QString::fromLatin1(bytes.data() + start, static_cast<qsizetype>(length));
    static const QRegularExpression descrEntry(R"('descr':\s*+(?:'([^']*+)'|\[))");
    static const QRegularExpression orderEntry(R"('fortran_order':\s*+(True|False))");
    static const QRegularExpression shapeEntry(R"('shape':\s*+\(([^)]*+)\))");
    const auto entry = [&](const QRegularExpression& pattern, std::string_view name) {
        const QRegularExpressionMatch match = pattern.match(text);
        if (!match.hasMatch())
            throw source.error(fmt::format("the NumPy header is damaged: it gives no {}", name));
        return match.captured(1);
    };
    return {entry(descrEntry, "type").toStdString(), entry(orderEntry, "order") == "True",
            parseNpyShape(source, entry(shapeEntry, "shape")), bytes.substr(start + length)};
}

/// The type that has the same bits. Half floats come as uint16.
KeyType storedType(const RawInput& source, const std::string& descr) {
    if (descr.size() == 3 && contains("<>|=", descr[0])) {
        const std::string code = descr.ends_with("f2") ? "u2" : descr.ends_with("b1") ? "u1" : descr.substr(1);
        for (const KeyType type : keyTypes()) {
            if (code == npyTypeCode(type))
                return type;
        }
    }
    throw source.error(
        fmt::format("the array holds {}, not plain integers or floats", descr.empty() ? "records" : quoteToken(descr)));
}

void checkPayloadSize(const RawInput& source, const NpyHeader& header, std::size_t itemBytes) {
    // In floating point, so that no claim can overflow.
    double claimed = 1;
    for (const u64 extent : header.shape) {
        checkKeyCount(source, header.payload.empty() ? extent : 0);
        claimed *= static_cast<double>(extent);
    }
    if (claimed * static_cast<double>(itemBytes) != static_cast<double>(header.payload.size())) {
        throw source.error(fmt::format("the NumPy header claims {:.0f} values of {} bytes, but {} bytes follow it",
                                       claimed, itemBytes, header.payload.size()));
    }
    checkKeyCount(source, header.payload.size() / itemBytes);
}

std::vector<float> widenHalves(const std::vector<u16>& halves) {
    std::vector<float> values(halves.size());
    qFloatFromFloat16(values.data(), reinterpret_cast<const qfloat16*>(halves.data()), std::ssize(halves));
    return values;
}

Dataset rowByRow(const Dataset& columnByColumn, u64 rows, u64 columns) {
    std::vector<u32> order(columnByColumn.size());
    for (u32 index = 0; index < order.size(); ++index)
        order[index] = static_cast<u32>(index % columns * rows + index / columns);
    return gatherKeys(columnByColumn, order);
}

} // namespace

std::string npyTypeCode(KeyType type) {
    return fmt::format("{}{}", keyTypeName(type).front(), keyBytes(type));
}

bool isNpy(const RawInput& source) {
    return source.bytes().starts_with(npyMagic);
}

NpyArray readNpy(const RawInput& source) {
    const NpyHeader header = parseNpyHeader(source);
    const KeyType type = storedType(source, header.descr);
    checkPayloadSize(source, header, keyBytes(type));
    const std::endian order = header.descr[0] == '>' ? std::endian::big : std::endian::little;
    NpyArray array{header.shape, {keysFromBytes(header.payload, type, order)}};
    if (header.descr.ends_with("f2"))
        array.values.keys = widenHalves(std::get<std::vector<u16>>(array.values.keys));
    if (header.columnByColumn && header.shape.size() == 2)
        array.values = rowByRow(array.values, header.shape[0], header.shape[1]);
    return array;
}

} // namespace sortscope
