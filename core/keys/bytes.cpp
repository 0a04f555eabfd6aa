#include "core/keys/bytes.h"

#include <QtEndian>

namespace sortscope {

std::size_t keyBytes(KeyType type) {
    return std::visit([]<class Key>(const std::vector<Key>&) { return sizeof(Key); }, emptyKeys(type));
}

KeyVector keysFromBytes(std::string_view bytes, KeyType type, std::endian order) {
    KeyVector keys = emptyKeys(type);
    const auto fill = [&]<class Key>(std::vector<Key>& values) {
        values.resize(bytes.size() / sizeof(Key));
        if (values.empty())
            return;
        if (order == std::endian::little)
            qFromLittleEndian<Key>(bytes.data(), std::ssize(values), values.data());
        else
            qFromBigEndian<Key>(bytes.data(), std::ssize(values), values.data());
    };
    std::visit(fill, keys);
    return keys;
}

std::string_view bytesOf(const KeyVector& keys) {
    const auto view = []<class Key>(const std::vector<Key>& values) {
        return std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Key));
    };
    return std::visit(view, keys);
}

} // namespace sortscope
