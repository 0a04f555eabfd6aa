#pragma once

#include "core/base/ints.h"
#include "core/files/output/file.h"

#include <functional>
#include <vector>

namespace sortscope {

/// Formats long rows on all cores and writes them in order, through buffers that are small enough to stay in the cache.
class PieceWriter {
public:
    /// Leaves the text of some items in the string, which holds an earlier piece when it is called.
    using Format = std::function<void(Range items, std::string& text)>;

    explicit PieceWriter(OutputFile& out);

    void write(std::string_view text) { out_.write(text); }
    void writePieces(std::size_t count, const Format& format);

    /// `append(index, text)` for each item, with the separator between them.
    template <class Append>
    void writeJoined(std::size_t count, std::string_view separator, const Append& append) {
        writePieces(count, [&](Range items, std::string& text) {
            text.clear();
            for (u32 index = items.begin; index < items.end; ++index) {
                if (index > 0)
                    text += separator;
                append(index, text);
            }
        });
    }

private:
    OutputFile& out_;
    std::vector<std::string> pieces_;
};

} // namespace sortscope
