#pragma once

#include "core/sorts/plan/algorithm_info.h"

namespace sortscope {

/// A file of resources/listings, made into the text that a student reads. "Adding an algorithm" in
/// docs/architecture.md lists what such a file may hold beside plain CUDA.
class ListingText {
public:
    ListingText(const std::string& file, const Blanks& blanks);

    std::string text() const;
    /// The lines of a function that returns nothing, with its comment.
    Range function(const std::string& name) const;
    /// The lines that do the work of a tuned kernel's step, within `kernel` if it has them. Empty if none are marked.
    Range step(std::string_view title, Range kernel) const;

private:
    void addFile(const std::string& file, const Blanks& blanks);
    void addWrapped(std::string_view lines, std::size_t indent);

    std::vector<std::string> lines_;
    /// How a step's title begins, and the line after its mark.
    std::vector<std::pair<std::string, u32>> marks_;
};

} // namespace sortscope
