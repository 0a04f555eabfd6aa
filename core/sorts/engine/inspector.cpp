#include "core/sorts/engine/inspector.h"

#include "core/base/parallel.h"
#include "core/sorts/kernels/inspection.h"

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

constexpr u32 mostLevels = 4096;

template <class Code>
ArrayReader<Code> readerOf(const Program& program, const Snapshot& snapshot, BufferId array) {
    const bool isIndirect = program.buffer(array).info.content == Content::Indices;
    return {reinterpret_cast<const Item<Code>*>(snapshot.data(isIndirect ? Program::inputBuffer : array)),
            isIndirect ? reinterpret_cast<const u32*>(snapshot.data(array)) : nullptr};
}

/// Copies cells back, and keeps `field(cell)` of each.
template <class Value, class Cell>
std::vector<Value> readFields(Backend& backend, const std::byte* memory, Range range, auto field) {
    std::vector<Value> values(range.size());
    backend.read(memory + range.begin * sizeof(Cell), range.size() * sizeof(Cell),
                 [&](const void* bytes, u64 offset, u64 size) {
                     const auto* cells = static_cast<const Cell*>(bytes);
                     parallelFor(static_cast<u32>(size / sizeof(Cell)), 1 << 16, [&](Range part) {
                         std::transform(cells + part.begin, cells + part.end,
                                        values.data() + offset / sizeof(Cell) + part.begin, field);
                     });
                 });
    return values;
}

} // namespace

bool Inspector::isWide() const {
    return program_.buffer(Program::inputBuffer).info.cellBytes == sizeof(Item<u64>);
}

u32 Inspector::blockThreads() const {
    // A core is fastest reading straight through.
    return program_.backend().info().kind == BackendKind::Cuda ? 256 : 1;
}

Row Inspector::arrayRow(const Snapshot& snapshot, BufferId array, const Viewport& viewport) {
    Row row;
    row.range = clampedRange(viewport, program_.buffer(array).info.length);
    if (row.range.size() <= viewport.maxElements)
        row.values = origins(snapshot, array, row.range);
    else
        row.summary = isWide() ? summarise<u64>(snapshot, array, row.range, viewport)
                               : summarise<u32>(snapshot, array, row.range, viewport);
    return row;
}

Row Inspector::tableRow(BufferId table, Range columns) {
    const BufferInfo& info = program_.buffer(table).info;
    const std::vector<u32>& cells = program_.hostCopy(table);
    Row row;
    row.range = columns;
    for (u32 r = 0; r < info.rows(); ++r) {
        const auto first = cells.begin() + std::ptrdiff_t{r} * info.length;
        row.values.insert(row.values.end(), first + columns.begin, first + columns.end);
    }
    return row;
}

std::vector<u32> Inspector::origins(const Snapshot& snapshot, BufferId array, Range range) {
    Backend& backend = program_.backend();
    const auto origin = [](auto cell) { return reported(cell); };
    if (program_.buffer(array).info.content == Content::Indices)
        return readFields<u32, u32>(backend, snapshot.data(array), range, origin);
    return isWide() ? readFields<u32, Item<u64>>(backend, snapshot.data(array), range, origin)
                    : readFields<u32, Item<u32>>(backend, snapshot.data(array), range, origin);
}

std::vector<u64> Inspector::codes(const Snapshot& snapshot, BufferId array) {
    const Range whole = {0, program_.buffer(array).info.length};
    if (program_.buffer(array).info.content == Content::Indices) {
        const std::vector<u64> keys = codes(snapshot, Program::inputBuffer);
        std::vector<u64> gathered(keys.size());
        std::ranges::transform(origins(snapshot, array, whole), gathered.begin(),
                               [&](u32 index) { return keys.at(index); });
        return gathered;
    }
    const auto code = [](auto item) -> u64 { return item.key; };
    return isWide() ? readFields<u64, Item<u64>>(program_.backend(), snapshot.data(array), whole, code)
                    : readFields<u64, Item<u32>>(program_.backend(), snapshot.data(array), whole, code);
}

template <class Code>
Summary Inspector::summarise(const Snapshot& snapshot, BufferId array, Range range, const Viewport& viewport) {
    Backend& backend = program_.backend();
    const CodeScale& scale = program_.encoding().codeScale();
    const u32 columns = std::clamp(viewport.columns, 1U, range.size());
    const u32 levels = std::clamp(viewport.levels, 1U, mostLevels);
    const u32 binCount = levels + ExtraBinCount;
    results_.reserve(backend, u64{columns} * (2 * sizeof(Code) + binCount * sizeof(u32)));
    auto* extremes = results_.data<Code>();
    auto* bins = reinterpret_cast<u32*>(extremes + 2 * columns);

    const ArrayReader<Code> reader = readerOf<Code>(program_, snapshot, array);
    const LaunchShape shape = {columns, blockThreads(),
                               2 * blockThreads() * u32{sizeof(Code)} + binCount * u32{sizeof(u32)}};
    backend.launch(
        scale.floating
            ? Launch::of(SummariseColumns<Code, true>{reader, range, n_, columns, levels, scale, extremes, bins}, shape)
            : Launch::of(SummariseColumns<Code, false>{reader, range, n_, columns, levels, scale, extremes, bins},
                         shape));
    const std::vector<Code> codes = download(backend, extremes, 2 * columns);

    Summary summary = {std::vector<Summary::Column>(columns), levels,
                       download(backend, bins, std::size_t{columns} * binCount)};
    const auto levelOf = [&](Code code) { return scale.floating ? scale.level<true>(code) : scale.level<false>(code); };
    for (u32 c = 0; c < columns; ++c) {
        const u32* counts = &summary.density[std::size_t{c} * binCount];
        Summary::Column& column = summary.columns[c];
        column.nans = counts[levels + NanBin];
        column.padding = counts[levels + PaddingBin];
        column.keys = partOf(range, c, columns).size() - column.nans - column.padding - counts[levels + UnwrittenBin];
        if (column.keys > 0)
            std::tie(column.least, column.greatest) = std::minmax({levelOf(codes[2 * c]), levelOf(codes[2 * c + 1])});
        std::memmove(&summary.density[std::size_t{c} * levels], counts, levels * sizeof(u32));
    }
    summary.density.resize(std::size_t{columns} * levels);
    return summary;
}

Inspector::Survey Inspector::survey(const Snapshot& snapshot, BufferId array, u32 soughtOrigin) {
    return isWide() ? surveyAs<u64>(snapshot, array, soughtOrigin) : surveyAs<u32>(snapshot, array, soughtOrigin);
}

template <class Code>
Inspector::Survey Inspector::surveyAs(const Snapshot& snapshot, BufferId array, u32 soughtOrigin) {
    Backend& backend = program_.backend();
    const u32 length = program_.buffer(array).info.length;
    if (length == 0)
        return {};
    const u32 parts = divideUp(length, 1 << 14);
    results_.reserve(backend, (parts + 1) * sizeof(u32));
    auto* results = results_.data<u32>();
    backend.fill(results + parts, 0xFF, sizeof(u32));
    backend.launch(
        Launch::of(SurveyArray<Code>{readerOf<Code>(program_, snapshot, array), length, parts, soughtOrigin, results},
                   {parts, blockThreads(), 0}));
    const std::vector<u32> found = download(backend, results, parts + 1);
    return {std::accumulate(found.begin(), found.end() - 1, u64{0}), found.back()};
}

} // namespace sortscope
