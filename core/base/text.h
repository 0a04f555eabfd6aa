#pragma once

#include "core/base/ints.h"

#include <initializer_list>
#include <string>
#include <string_view>

namespace sortscope {

/// Replaces each {} by the next number, and each {s} by an "s" unless the number before it was 1. It serves the
/// algorithm files, which nvcc reads, and the titles that come out of kernels.
std::string withNumbers(std::string_view pattern, std::initializer_list<u64> numbers);

/// The same with plain digits, for a pass's label: scripts read it, and its parts are already divided by a comma.
std::string labelWith(std::string_view pattern, std::initializer_list<u64> numbers);

/// Whether a character or a text occurs in `text`.
template <class Part>
bool contains(std::string_view text, const Part& part) {
    return text.find(part) != std::string_view::npos;
}

/// "1,048,576".
std::string groupedDigits(u64 number);

/// A user's token in quotes for a message: cut short, with control characters and broken UTF-8 made visible.
std::string quoteToken(std::string_view token);

} // namespace sortscope
