#pragma once

#include "ui/scene/theme.h"

#include <QString>

#include <vector>

namespace sortscope {

enum class Token : u8 { Plain, Comment, String, Keyword, Number, Parallel };

/// What each character of a line of CUDA belongs to. `isInComment` is carried from line to line.
std::vector<Token> tokensOf(const QString& line, bool& isInComment);

QColor colorOf(const Theme& colors, Token token);

} // namespace sortscope
