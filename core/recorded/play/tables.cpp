#include "core/recorded/play/tables.h"

#include "core/model/replay.h"

#include <algorithm>

namespace sortscope {
namespace {

/// Beside the keys, and where there are none.
constexpr u32 mostTableColumns = 64;
constexpr u32 mostColumnsAlone = 1024;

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
    TableCoder(const KeyField& field, KeyBits values) : field_(field), values_(std::move(values)) {
        for (u64& bits : values_)
            bits = own(bits);
        const u64 zero = field.rank(0);
        isPlain_ = !field.isFloat() &&
                   std::ranges::all_of(values_, [&](u64 bits) { return field.rank(bits) - zero <= maxElements; });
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
            texts->push_back(data.text(index));
        return texts;
    }

private:
    /// An access may be wider than a cell.
    u64 own(u64 bits) const { return bits & (~u64{0} >> (64 - 8 * field_.bytes())); }
    std::pair<u64, u64> order(u64 bits) const { return {field_.rank(bits), bits}; }

    KeyField field_;
    KeyBits values_;
    bool isPlain_ = true;
};

void fillTable(const Playback& playback, Frame& frame, u32 buffer, const Shelf& shelf) {
    BufferState& table = frame.buffers[buffer];
    // A wide table is shown from the first column in use, or from that of a finding, and a shared one only up to the
    // last.
    Range used{none, 0};
    for (const auto& [event, bits] : shelf.numbers)
        used = {lesser(used.begin, frame.events[event].index % table.info.length),
                greater(used.end, frame.events[event].index % table.info.length + 1)};
    const u32 most = frame.viewport.maxElements == none ? none : playback.sort ? mostTableColumns : mostColumnsAlone;
    const Range whole = table.info.space == MemorySpace::Shared && !used.empty() ? used : Range{0, table.info.length};
    const u32 width = lesser(whole.size(), most);
    u32 begin = used.empty() ? 0 : lesser(used.begin, whole.end - width);
    for (const FindingMark& mark : frame.findings)
        if (const auto column = static_cast<u32>(std::clamp<std::int64_t>(mark.index, 0, none - 1) % table.info.length);
            mark.buffer == buffer && whole.contains(column) && column - begin >= width)
            begin = lesser(column, whole.end - width);
    const Range columns{begin, begin + width};
    const u32 time = playback.timeOf(frame.pass);
    const TableCells before = readTable(playback, shelf, table.info, columns, time - (frame.pass > 0));
    const TableCells after = readTable(playback, shelf, table.info, columns, time);

    KeyBits values;
    for (const TableCells* cells : {&before, &after})
        for (const std::optional<u64>& bits : *cells)
            values.push_back(bits.value_or(0));
    for (const auto& [event, bits] : shelf.numbers)
        values.insert(values.end(), bits.begin(), bits.end());
    const TableCoder code(shelf.field, std::move(values));
    table.info.texts = code.texts();
    table.before.range = table.after.range = columns;
    std::ranges::transform(before, std::back_inserter(table.before.values), std::cref(code));
    std::ranges::transform(after, std::back_inserter(table.after.values), std::cref(code));
    for (const auto& [number, bits] : shelf.numbers) {
        Event& event = frame.events[number];
        event.value = code(bits[0]);
        if (event.kind == EventKind::Shuffle)
            event.otherValue = code(bits[1]);
    }
}

} // namespace

void fillTables(const Playback& playback, Frame& frame, const std::vector<Shelf>& shelves) {
    for (u32 buffer = 0; buffer < shelves.size(); ++buffer)
        if (frame.buffers[buffer].info.content == Content::Table)
            fillTable(playback, frame, buffer, shelves[buffer]);
    // Shared memory is gone when the launch ends, so its last content is known only from the events.
    for (const Event& event : frame.events)
        if (BufferState& buffer = frame.buffers[event.buffer]; buffer.info.space == MemorySpace::Shared)
            applyEvent(event, buffer.info, buffer.after);
}

} // namespace sortscope
