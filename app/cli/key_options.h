#pragma once

#include "app/cli/command.h"
#include "core/recorded/keys/key_choice.h"

namespace sortscope {

/// --keys and the other options that correct what was found in a user's program.
std::vector<Option> keyOptions();

/// `choice` with those that were given. Throws InputError.
KeyChoice readKeyChoice(const Arguments& arguments, KeyChoice choice = {});

} // namespace sortscope
