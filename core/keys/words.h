#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

/// Text that can be a key: it starts with a letter, fits on a line, and is neither code nor a file's name.
bool isWord(std::string_view text);

/// With every digit made 0, if the text is a date or a time that starts with its greatest part, and else empty. Those
/// of one form are in order as words.
std::string timeForm(std::string_view text);

/// Letter case and accents count only between words that are otherwise equal. The order is the same in every locale.
Dataset keysOfWords(std::span<const std::string> words);

/// The keys with one of them replaced by the one key of `key`, which is of the same kind.
Dataset withKey(Dataset data, u32 origin, const Dataset& key);

/// In double quotes, and with those inside it doubled, unless it is only letters and digits.
std::string quotedWord(std::string_view word);

} // namespace sortscope
