#include "core/recorded/play/tables.h"

#include "core/model/replay.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

constexpr u32 mostTableCells = 4096;

using TableCells = std::vector<std::optional<u64>>;

TableCells readTable(const Playback& playback, const Shelf& shelf, const BufferInfo& info, Range columns, u32 time) {
    TableCells cells;
    for (u32 row = 0; row < info.rows(); ++row) {
        cells.resize(cells.size() + columns.size());
        if (info.space == MemorySpace::Shared)
            continue;
        const u32 stride = shelf.field.stride;
        const u32 first = row * info.length + columns.begin;
        const ArrayHistory::Content content =
            playback.recording->history.read(shelf.array, {first * stride, (first + columns.size()) * stride}, time);
        const auto start = cells.end() - columns.size();
        std::ranges::copy(shelf.field.read(content.bytes), start);
        for (const Range bytes : content.unwritten)
            std::fill(start + divideUp(bytes.begin, stride),
                      start + greater(bytes.end / stride, divideUp(bytes.begin, stride)), std::nullopt);
    }
    return cells;
}

/// Turns a table's values into the numbers of its cells.
class TableCoder {
public:
    /// Where the type is not known, long numbers may be floats, and are shown by their bits.
    TableCoder(const KeyField& field, bool isTypeKnown, KeyBits values) : field_(field), values_(std::move(values)) {
        for (u64& bits : values_)
            bits = own(bits);
        const u64 zero = field.rank(0);
        const auto areWithin = [&](u64 below, u64 above) {
            return std::ranges::all_of(values_,
                                       [&](u64 bits) { return field.rank(bits) - zero + below <= below + above; });
        };
        isPlain_ = !field.isFloat() && areWithin(0, 1 << 24);
        showsBits_ = !isTypeKnown && !areWithin(1 << 24, 1 << 24);
        if (isPlain_)
            return;
        std::ranges::sort(values_, {}, [&](u64 bits) { return order(bits); });
        values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
    }

    u32 operator()(std::optional<u64> bits) const {
        if (!bits || isPlain_)
            return bits ? static_cast<u32>(own(*bits)) : none;
        return static_cast<u32>(
            std::ranges::lower_bound(values_, order(own(*bits)), {}, [&](u64 each) { return order(each); }) -
            values_.begin());
    }

    std::shared_ptr<const std::vector<std::string>> texts() const {
        if (isPlain_)
            return nullptr;
        auto texts = std::make_shared<std::vector<std::string>>();
        const Dataset data{field_.typed(values_)};
        for (u32 index = 0; index < data.size(); ++index)
            texts->push_back(showsBits_ ? fmt::format("{:#x}", values_[index]) : data.text(index));
        return texts;
    }

private:
    /// An access may be wider than a cell.
    u64 own(u64 bits) const { return bits & (~u64{0} >> (64 - 8 * field_.bytes())); }
    std::pair<u64, u64> order(u64 bits) const { return {field_.rank(bits), bits}; }

    KeyField field_;
    KeyBits values_;
    bool isPlain_ = true;
    bool showsBits_ = false;
};

/// A wide table is shown from the first column in view or in use, or from that of a finding. Of a shared one, only
/// what is used.
Range columnsOf(const Frame& frame, u32 buffer, std::span<const u32> events) {
    const BufferInfo& info = frame.buffers[buffer].info;
    Range used{none, 0};
    for (const u32 event : events)
        used = {lesser(used.begin, frame.events[event].index % info.length),
                greater(used.end, frame.events[event].index % info.length + 1)};
    const Range whole = info.space == MemorySpace::Shared && !used.empty() ? used : Range{0, info.length};
    const u32 width =
        frame.viewport.maxElements == none ? whole.size() : lesser(whole.size(), mostTableCells / info.rows());
    const bool followsKeys =
        info.space == MemorySpace::Global && info.length >= frame.outline->n && info.length <= frame.outline->length;
    u32 begin = lesser(followsKeys ? frame.after().range.begin : used.empty() ? 0 : used.begin, whole.end - width);
    for (const FindingMark& mark : frame.findings)
        if (const auto column =
                static_cast<u32>(std::clamp<std::int64_t>(mark.index, 0, info.length * info.rows() - 1) % info.length);
            mark.buffer == buffer && whole.contains(column) && column - begin >= width)
            begin = lesser(column, whole.end - width);
    return {begin, begin + width};
}

void fillTable(const Playback& playback, Frame& frame, u32 buffer, const Shelf& shelf, std::span<const u32> events,
               std::span<const EventBits> bits) {
    BufferState& table = frame.buffers[buffer];
    const Range columns = columnsOf(frame, buffer, events);
    const u32 time = playback.timeOf(frame.pass);
    const TableCells before = readTable(playback, shelf, table.info, columns, time - (frame.pass > 0));
    const TableCells after = readTable(playback, shelf, table.info, columns, time);

    KeyBits values;
    for (const TableCells* cells : {&before, &after})
        for (const std::optional<u64>& cell : *cells)
            values.push_back(cell.value_or(0));
    for (const u32 event : events)
        values.insert(values.end(), bits[event].begin(), bits[event].end());
    const TableCoder code(shelf.field, shelf.isTypeKnown, std::move(values));
    table.info.texts = code.texts();
    table.before.range = table.after.range = columns;
    std::ranges::transform(before, std::back_inserter(table.before.values), std::cref(code));
    std::ranges::transform(after, std::back_inserter(table.after.values), std::cref(code));
    for (const u32 number : events) {
        Event& event = frame.events[number];
        event.value = code(bits[number][0]);
        if (event.kind == EventKind::Shuffle)
            event.otherValue = code(bits[number][1]);
    }
}

} // namespace

void fillTables(const Playback& playback, Frame& frame, const Shelves& shelves, std::span<const EventBits> bits) {
    std::vector<std::vector<u32>> events(frame.buffers.size());
    for (u32 number = 0; number < frame.events.size(); ++number)
        if (const Event& event = frame.events[number]; frame.buffers[event.buffer].info.content == Content::Table &&
                                                       event.kind != EventKind::StrayLoad &&
                                                       event.kind != EventKind::StrayStore)
            events[event.buffer].push_back(number);
    for (u32 buffer = 0; buffer < frame.buffers.size(); ++buffer)
        if (frame.buffers[buffer].info.content == Content::Table)
            fillTable(playback, frame, buffer, shelves.all()[buffer], events[buffer], bits);
    // Shared memory is gone when the launch ends, so its last content is known only from the events.
    for (const Event& event : frame.events)
        if (BufferState& buffer = frame.buffers[event.buffer]; buffer.info.space == MemorySpace::Shared)
            applyEvent(event, buffer.info, buffer.after);
}

} // namespace sortscope
