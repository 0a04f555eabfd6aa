#include "core/base/parallel.h"
#include "core/files/output/trace_writer.h"
#include "core/keys/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstring>

namespace sortscope {
namespace {

constexpr std::string_view chunkDivider = " || ";
constexpr u32 cellGap = chunkDivider.size();

/// Every cell's text, formatted once and aligned right, so that a row is only a gather of fixed-size blocks.
class CellTexts {
public:
    CellTexts(const Outline& outline, TraceCells cells) : n_(outline.n) {
        const auto format = [&](u32 origin, char* out) {
            return cells == TraceCells::Origins ? std::to_chars(out, out + Dataset::maxKeyChars, origin).ptr
                                                : outline.data().writeText(origin, out);
        };
        // The first keys mostly show the width. Where a later one is wider, all are formatted again.
        for (u32 count = lesser(n_, 256);; count = n_) {
            const u32 widest = fill(count, format);
            if (count == n_ && widest == width_)
                break;
            width_ = widest;
        }
        cell(n_)[width_ - 1] = '.';
        cell(n_ + 1)[width_ - 1] = '?';
    }

    u32 width() const { return width_; }

    /// Writes a cell every width() + cellGap bytes, with spaces between. It may write up to `slack` bytes too many.
    void gather(std::span<const u32> origins, char* out) const {
        switch (stride()) {
        case 8: return gatherBlocks<8>(origins, out);
        case 16: return gatherBlocks<16>(origins, out);
        case 24: return gatherBlocks<24>(origins, out);
        case 32: return gatherBlocks<32>(origins, out);
        default: return gatherBlocks<40>(origins, out);
        }
    }

    static constexpr u32 slack = 8;

private:
    std::size_t stride() const { return divideUp(width_ + cellGap, slack) * slack; }
    char* cell(u32 slot) const { return texts_.get() + slot * stride(); }
    u32 slotOf(u32 origin) const { return origin == none ? n_ + 1 : lesser(origin, n_); }

    template <class Format>
    u32 fill(u32 count, const Format& format) {
        texts_ = std::make_unique_for_overwrite<char[]>((count + 2) * stride());
        std::memset(cell(count), ' ', 2 * stride());
        std::atomic<u32> widest = width_;
        parallelFor(count, 1U << 12, [&](Range range) {
            std::memset(cell(range.begin), ' ', range.size() * stride());
            std::array<char, Dataset::maxKeyChars> text{};
            for (u32 origin = range.begin; origin < range.end; ++origin) {
                const auto size = static_cast<u32>(format(origin, text.data()) - text.data());
                if (size <= width_)
                    std::memcpy(cell(origin) + width_ - size, text.data(), size);
                for (u32 seen = widest; size > seen && !widest.compare_exchange_weak(seen, size);) {
                }
            }
        });
        return widest;
    }

    template <std::size_t Stride>
    void gatherBlocks(std::span<const u32> origins, char* out) const {
        const char* const texts = texts_.get();
        const u32 pitch = width_ + cellGap;
        const u32 n = n_;
        for (const u32 origin : origins) {
            std::memcpy(out, texts + (origin < n ? origin : slotOf(origin)) * Stride, Stride);
            out += pitch;
        }
    }

    u32 n_;
    u32 width_ = 2;
    std::unique_ptr<char[]> texts_;
};

/// Words take more bytes than characters, so their cells are not blocks of one size. It also serves for the odd
/// elements of a faulty program.
class WordTexts {
public:
    WordTexts(const Outline& outline, TraceCells cells) : outline_(outline) {
        const Dataset& data = outline.data();
        if (data.words && cells == TraceCells::Keys) {
            ranks_ = std::get<std::vector<u32>>(data.keys);
            std::ranges::transform(*data.words, std::back_inserter(texts_), quotedWord);
        } else {
            for (u32 origin = 0; origin < outline.n; ++origin)
                texts_.push_back(cells == TraceCells::Keys ? data.text(origin) : std::to_string(origin));
        }
        padding_ = texts_.size();
        texts_.insert(texts_.end(), {".", "?"});
        for (const OddElement& odd : outline.oddElements) {
            texts_.push_back(cells == TraceCells::Keys ? odd.text
                             : odd.copyOf == none      ? std::string(foreignMark)
                                                       : std::to_string(odd.copyOf));
        }
        const auto characters = [](std::string_view text) {
            return static_cast<u32>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
        };
        for (const std::string& text : texts_)
            width_ = greater(width_, characters(text));
        for (std::string& text : texts_)
            text.insert(0, width_ - characters(text), ' ');
    }

    u32 width() const { return width_; }
    const std::string& cell(u32 element) const {
        if (element < outline_.n)
            return texts_[ranks_.empty() ? element : ranks_[element]];
        return texts_[padding_ + (outline_.odd(element) ? 2 + element - outline_.length : element == none)];
    }

private:
    const Outline& outline_;
    std::span<const u32> ranks_;
    /// The keys, then the marks of padding and of an empty cell, then the odd elements.
    std::vector<std::string> texts_;
    std::size_t padding_ = 0;
    u32 width_ = 2;
};

class TextTrace : public TraceWriter {
public:
    using TraceWriter::TraceWriter;

    void add(const TraceRow& row) override {
        if (options_.steps && row.step)
            out_.write(fmt::format("step {}.{}: {}\n", row.pass, *row.step, row.label));
        else if (options_.steps)
            out_.write(fmt::format("pass {}: {}\n", row.pass, row.label));
        if (row.pass == 0)
            writeUnderline(row.origins.size(), {});
        if (words_) {
            writeWords(*words_, row);
        } else {
            writeLine(row.origins.size(), row.chunks, chunkDivider, [&](Range cells, char* out) {
                cells_.gather(std::span(row.origins).subspan(cells.begin, cells.size()), out);
            });
        }
        if (!row.step)
            writeUnderline(row.origins.size(), row.chunks);
        if (row.comparators && !row.comparators->empty())
            writePairs(*row.comparators);
    }

private:
    u32 pitch() const { return (words_ ? words_->width() : cells_.width()) + cellGap; }

    void writeWords(const WordTexts& words, const TraceRow& row) {
        out_.writeJoined(row.origins.size(), "", [&](u32 index, std::string& text) {
            text += index == 0 ? " " : std::ranges::binary_search(row.chunks, index) ? chunkDivider : "    ";
            text += words.cell(row.origins[index]);
        });
        out_.write("\n");
    }

    /// `fill` writes cells, each with the gap after it; the gaps where a chunk ends then get the divider.
    template <class Fill>
    void writeLine(std::size_t length, std::span<const u32> chunks, std::string_view divider, const Fill& fill) {
        out_.write(length > 0 ? " " : "");
        out_.writePieces(length, [&](Range cells, std::string& text) {
            const std::size_t size = std::size_t{cells.size()} * pitch();
            text.resize(size + CellTexts::slack);
            char* const out = text.data();
            fill(cells, out);
            const u32 step = pitch();
            for (auto start = std::upper_bound(chunks.begin(), chunks.end(), cells.begin);
                 start != chunks.end() && *start <= cells.end; ++start)
                std::memcpy(out + (*start - cells.begin) * step - cellGap, divider.data(), cellGap);
            text.resize(cells.end == length ? size - cellGap : size);
        });
        out_.write("\n");
    }

    void writeUnderline(std::size_t length, std::span<const u32> chunks) {
        writeLine(length, chunks, "    ",
                  [&](Range cells, char* out) { std::memset(out, '-', cells.size() * pitch()); });
    }

    void writePairs(std::span<const Event> pairs) {
        out_.write(" pairs ");
        out_.writeJoined(pairs.size(), " ", [&](u32 index, std::string& text) {
            appendNumber(pairs[index].index, text);
            appendNumber(pairs[index].other, text += ':');
            if (pairs[index].outcome)
                text += '*';
        });
        out_.write("\n");
    }

    CellTexts cells_{outline_, options_.cells};
    std::optional<WordTexts> words_ =
        (outline_.data().words && options_.cells == TraceCells::Keys) || !outline_.oddElements.empty()
            ? std::optional<WordTexts>(std::in_place, outline_, options_.cells)
            : std::nullopt;
};

} // namespace

std::unique_ptr<TraceWriter> textTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file) {
    return std::make_unique<TextTrace>(outline, options, file);
}

} // namespace sortscope
