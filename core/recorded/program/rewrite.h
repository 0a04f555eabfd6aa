#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sortscope {

struct Inclusion {
    std::string name;
    /// "name", not <name>.
    bool isQuoted = false;
};

/// What is to stand after #include, with its quotes. Nothing leaves the directive out.
using IncludeResolver = std::function<std::string(const Inclusion&)>;

/// Makes C++ of CUDA, which differs in little but <<< >>>. Everything stays on its line. What makes no sense is left
/// for the compiler to refuse.
std::string rewriteCuda(std::string_view source, const IncludeResolver& resolve);

} // namespace sortscope
