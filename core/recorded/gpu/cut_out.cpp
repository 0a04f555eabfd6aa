#include "core/recorded/gpu/cut_out.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/recorded/keys/inputs.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// An allocation up to this size is one buffer, and no pool.
constexpr u64 mostSingleBytes = 1 << 16;

class Cutter {
public:
    Cutter(const ProcessTrace& trace, const TracedSort* sort, const std::vector<u32>& passes, Capture& capture)
        : trace_(trace), sort_(sort), passes_(passes), capture_(capture),
          firstArray_(static_cast<u32>(capture.arrays.size())),
          firstLaunch_(static_cast<u32>(capture.launches.size())) {}

    void run(bool hasResult) {
        if (sort_)
            findKeyBuffers();
        findTables();
        if (sort_)
            findValues();
        std::ranges::stable_sort(buffers_, {}, [](const Buffer& buffer) { return std::pair(buffer.use, buffer.turn); });
        for (const Buffer& buffer : buffers_)
            addArray(buffer);
        for (const u32 pass : passes_)
            addLaunch(pass);
        if (sort_)
            noteSort(hasResult);
        // Most of the time goes into the first touch of fresh memory, which all cores can do at once.
        parallelFor(static_cast<u32>(reads_.size()), 1, [&](Range part) {
            for (const Read& read : std::span(reads_).subspan(part.begin, part.size())) {
                std::string& bytes = read.launch == none ? capture_.transfers[read.number].stretch.bytes
                                                         : capture_.launches[read.launch].changes[read.number].bytes;
                bytes = trace_.memory.read(read.view);
                read.code.decode(bytes);
            }
        });
    }

private:
    enum class Use : u8 { Keys, Indices, Values, Table };

    struct Buffer {
        Extent extent;
        Use use = Use::Table;
        u32 stride = 4;
        /// What it holds before the first launch is the sort's own, and not some earlier owner's.
        Extent given;
        /// Values are named in the order in which they are first used.
        u32 turn = none;
    };

    /// Bytes that a transfer or a launch's change still lacks.
    struct Read {
        u32 launch = none;
        u32 number = 0;
        MemoryView view;
        KeyCode code;
    };

    const KeyPath& path() const { return sort_->path; }
    Extent movingInput() const { return path().region(path().stationOf(passes_.front()).before); }

    u32 bufferAt(Address address) const {
        const auto found =
            std::ranges::find_if(buffers_, [&](const Buffer& buffer) { return buffer.extent.contains(address); });
        return found == buffers_.end() ? none : static_cast<u32>(found - buffers_.begin());
    }

    u32 arrayFrom(Address start) const {
        const auto found = std::ranges::find(buffers_, start, [](const Buffer& buffer) { return buffer.extent.begin; });
        return firstArray_ + static_cast<u32>(found - buffers_.begin());
    }

    void findKeyBuffers() {
        const u32 stride = sort_->fixedKeys ? 4 : sort_->order.field.stride;
        if (sort_->fixedKeys)
            buffers_.push_back({*sort_->fixedKeys, Use::Keys, sort_->order.field.stride, *sort_->fixedKeys});
        for (const u32 pass : passes_) {
            for (const Address start : {path().stationOf(pass).before, path().stationOf(pass).after}) {
                if (arrayFrom(start) - firstArray_ < buffers_.size())
                    continue;
                const bool isInput = start == movingInput().begin && passes_.front() >= path().firstPass &&
                                     path().input.time < launchTime(path().firstPass);
                buffers_.push_back({path().region(start), sort_->fixedKeys ? Use::Indices : Use::Keys, stride,
                                    buffers_.empty() || isInput ? path().region(start) : Extent()});
            }
        }
        // Keys may pass through padding that a kernel adds.
        const u64 most = std::min(2 * movingInput().size(), mostCapturedBytes);
        for (const u32 pass : passes_)
            for (const TracedChange& change : trace_.launch(pass).changes)
                if (const u32 own = arrayFrom(change.start) - firstArray_;
                    own < buffers_.size() && trace_.launch(pass).isOwn())
                    if (const u64 reach = (change.bytes.end - change.start + stride - 1) / stride * stride;
                        reach <= most && change.start + reach <= trace_.allocationOf(change.start).end)
                        buffers_[own].extent.end = std::max(buffers_[own].extent.end, change.start + reach);
    }

    /// The changes outside the keys, each from the pointer before it. Those that overlap are one table.
    void findTables() {
        std::vector<Extent> extents;
        for (const u32 pass : passes_) {
            // What else has changed in a gap is no business of the sort's.
            if (trace_.launch(pass).kind != TracedLaunch::Kind::Kernel && sort_)
                continue;
            for (const TracedChange& change : trace_.launch(pass).changes) {
                const Extent allocation = trace_.allocationOf(change.start);
                const bool isPointed = trace_.launch(pass).pointsInto({change.start, change.start + 1});
                Extent extent{isPointed || allocation.size() <= mostSingleBytes
                                  ? change.start
                                  : change.bytes.begin - (change.bytes.begin - change.start) % 8,
                              change.bytes.end};
                extent.end += (8 - extent.size() % 8) % 8;
                extent.end = std::min({extent.end, allocation.end, extent.begin + mostCapturedBytes});
                if (bufferAt(change.bytes.begin) == none)
                    extents.push_back(extent);
            }
        }
        // A copy or a memset tells a table's true size.
        for (const u32 pass : passes_)
            for (const TracedCopy& copy : trace_.launch(pass).copies)
                if (copy.kind != Transfer::Kind::Download && bufferAt(copy.extent.begin) == none &&
                    copy.extent.size() <= mostCapturedBytes && trace_.launch(pass).pointsInto(copy.extent))
                    extents.push_back(copy.extent);
        std::ranges::sort(extents, {}, &Extent::begin);
        const std::size_t first = buffers_.size();
        for (const Extent& extent : extents)
            if (Buffer* last = buffers_.size() > first ? &buffers_.back() : nullptr;
                last && extent.begin < last->extent.end && extent.end - last->extent.begin <= mostCapturedBytes)
                last->extent.end = std::max(last->extent.end, extent.end);
            else
                buffers_.push_back({extent});
    }

    /// Tables with a cell for each key, which the launches that move the keys reorder.
    void findValues() {
        const u64 n = movingInput().size() / buffers_[arrayFrom(movingInput().begin) - firstArray_].stride;
        for (const u32 pass : passes_) {
            const TracedLaunch& launch = trace_.launch(pass);
            for (const TracedChange& change : launch.changes) {
                const u32 own = arrayFrom(change.start) - firstArray_;
                if (own == buffers_.size() || buffers_[own].use != Use::Table ||
                    !launch.changesAny(path().region(path().stationOf(pass).after)))
                    continue;
                // Its end was rounded up to 8 bytes.
                const u64 stride = std::bit_ceil((std::max<u64>(buffers_[own].extent.size(), 8) - 8) / n + 1);
                const Extent values{change.start, change.start + n * stride};
                if (stride > 16 || values.size() > mostCapturedBytes ||
                    values.end > trace_.allocationOf(values.begin).end)
                    continue;
                if (const std::optional<Address> source = findSource(trace_, pass, values)) {
                    takeAsValues(values.at(*source), static_cast<u32>(stride), pass, true);
                    takeAsValues(values, static_cast<u32>(stride), pass, false);
                }
            }
        }
    }

    void takeAsValues(Extent extent, u32 stride, u32 pass, bool isSource) {
        const u32 own = arrayFrom(extent.begin) - firstArray_;
        if (own == buffers_.size())
            buffers_.push_back({extent});
        const bool wasWritten = std::ranges::any_of(
            passes_, [&](u32 earlier) { return earlier < pass && trace_.launch(earlier).changesAny(extent); });
        if (buffers_[own].use == Use::Table)
            buffers_[own] = {extent, Use::Values, stride, isSource && !wasWritten ? extent : Extent(),
                             2 * pass + !isSource};
    }

    /// Values are taken for floats if they look so.
    CapturedArray describe(const Buffer& buffer) const {
        const auto bytes = static_cast<u32>(buffer.extent.size());
        if (buffer.use == Use::Keys) {
            const KeyField& field = sort_->order.field;
            return {.bytes = bytes,
                    .cellBytes = field.stride,
                    .type = field.bytes() == field.stride ? std::optional(field.type) : std::nullopt};
        }
        const auto written =
            std::ranges::find_if(passes_, [&](u32 pass) { return trace_.launch(pass).changesAny(buffer.extent); });
        const std::string sample = trace_.memory.readStart(
            {buffer.extent, launchTime(written == passes_.end() ? passes_.front() : *written)}, orderSampleBytes);
        u32 stride = buffer.use == Use::Table && bytes % 4 != 0 ? 1 : buffer.stride;
        if (buffer.use == Use::Table && bytes % 8 == 0 && bytes >= 32 &&
            std::ranges::none_of(KeyField{KeyType::UInt32, 8, 4}.read(sample), std::identity()) &&
            std::ranges::count(KeyField{KeyType::UInt32, 8}.read(sample), 0) + 4 <= std::ssize(sample) / 8)
            stride = 8;
        // Without a type, long numbers are shown by their bits, which suits flags.
        if (stride > 8 || (stride == 4 && buffer.use == Use::Table))
            return {.bytes = bytes, .cellBytes = stride};
        const KeyField real{stride == 8 ? KeyType::Float64 : KeyType::Float32, stride};
        const bool isReal = buffer.use == Use::Values && stride >= 4 && lookLikeFloats(real, sample);
        return {.bytes = bytes,
                .cellBytes = stride,
                .type = isReal ? real.type : static_cast<KeyType>(2 * std::countr_zero(stride))};
    }

    void addArray(const Buffer& buffer) {
        constexpr std::array<std::string_view, 4> nouns = {"d_keys", "d_indices", "d_values", "d_table"};
        const u32 count = ++counts_[static_cast<u8>(buffer.use)];
        capture_.report.arrayNames.push_back(std::string(nouns[static_cast<u8>(buffer.use)]) +
                                             (count > 1 || buffer.use == Use::Table ? std::to_string(count) : ""));
        capture_.arrays.push_back(describe(buffer));
    }

    void addTransfer(Transfer::Kind kind, u32 buffer, Extent extent, u32 time, const KeyCode& code = {}) {
        if (kind != Transfer::Kind::Download)
            reads_.push_back({none, static_cast<u32>(capture_.transfers.size()), {extent, time}, code});
        capture_.transfers.push_back(
            {.kind = kind,
             .afterPass = static_cast<u32>(capture_.launches.size()),
             .stretch = {firstArray_ + buffer, static_cast<u32>(extent.begin - buffers_[buffer].extent.begin)},
             .bytes = static_cast<u32>(extent.size())});
    }

    /// In whole cells.
    Extent partOf(const Buffer& buffer, Extent bytes) const {
        const u64 stride = capture_.arrays[arrayFrom(buffer.extent.begin)].cellBytes;
        const Extent part = buffer.extent.within(bytes);
        if (part.empty())
            return {};
        const Address begin = part.begin - (part.begin - buffer.extent.begin) % stride;
        return buffer.extent.within({begin, part.end + (stride - (part.end - begin) % stride) % stride});
    }

    void addTransfers(u32 pass) {
        const TracedLaunch& launch = trace_.launch(pass);
        const u32 time = hostTime(pass - 1);
        const bool isFirst = pass == passes_.front();
        for (u32 number = 0; number < buffers_.size(); ++number) {
            const Buffer& buffer = buffers_[number];
            const bool isStation = sort_ && buffer.extent.begin == path().stationOf(pass).before;
            const KeyCode code = isStation && !isFirst ? path().stationOf(pass - 1).code : KeyCode();
            if (isFirst && !buffer.given.empty()) {
                addTransfer(Transfer::Kind::Upload, number, buffer.given, time);
                continue;
            }
            const std::size_t earlier = capture_.transfers.size();
            for (const TracedCopy& copy : launch.copies)
                if (const Extent part = partOf(buffer, copy.extent);
                    !part.empty() && copy.kind != Transfer::Kind::Download && (!isFirst || buffer.use >= Use::Values))
                    addTransfer(copy.kind == Transfer::Kind::Fill ? copy.kind : Transfer::Kind::Upload, number, part,
                                time, code);
            // The host writes managed memory with no call, and a launch may be the first to show an older copy.
            if (isStation && !isFirst && capture_.transfers.size() == earlier &&
                (buffer.extent.begin != path().stationOf(pass - 1).after ||
                 std::ranges::any_of(launch.hostPages, [&](Extent pages) { return pages.overlaps(buffer.extent); })))
                addTransfer(Transfer::Kind::Upload, number, path().region(buffer.extent.begin), time, code);
        }
    }

    void addLaunch(u32 pass) {
        addTransfers(pass);
        const TracedLaunch& traced = trace_.launch(pass);
        CapturedLaunch launch{.isLogged = false, .isFinished = traced.isFinished, .kernelMs = traced.kernelMs};
        if (traced.kind == TracedLaunch::Kind::Kernel &&
            1.0 * traced.record.grid[0] * traced.record.grid[1] * traced.record.grid[2] < none) {
            launch.kernel = traced.name->readable;
            launch.grid = traced.record.grid;
            launch.block = traced.record.block;
            launch.sharedBytes = traced.record.sharedBytes;
            for (const auto& [place, value] : traced.arguments)
                launch.arguments.emplace_back(fmt::format("arg{} =", place), value);
        } else {
            launch.unseen = traced.kind == TracedLaunch::Kind::Graph ? "a CUDA graph"
                            : traced.kind == TracedLaunch::Kind::Gap && traced.record.number > 1
                                ? withNumbers("{} launches that were not followed", {traced.record.number})
                                : "a launch that was not followed";
        }
        const KeyPath::Station station = sort_ ? path().stationOf(pass) : KeyPath::Station();
        if (sort_) {
            launch.keysBefore = arrayFrom(station.before);
            launch.keysAfter = arrayFrom(station.after);
            launch.keysAreCoded = !station.code.isPlain();
        }
        for (u32 number = 0; number < buffers_.size(); ++number) {
            const Buffer& buffer = buffers_[number];
            const bool isStation = sort_ && buffer.extent.begin == station.after;
            Extent changed;
            for (const TracedChange& change : traced.changes)
                if (const Extent part = partOf(buffer, change.bytes); !part.empty())
                    changed = {changed.empty() ? part.begin : changed.begin, part.end};
            // A store of the value that was there already leaves no trace.
            const bool isRewritten =
                isStation && (station.before != station.after || !station.code.isPlain() ||
                              (pass > passes_.front() && !path().stationOf(pass - 1).code.isPlain()));
            if (isRewritten || (!changed.empty() && !isWritten_[number] && buffer.given.empty()))
                changed = {buffer.extent.begin,
                           std::max(changed.end, buffer.use <= Use::Indices ? path().region(buffer.extent.begin).end
                                                                            : buffer.extent.end)};
            changed = changed.within(buffer.extent);
            if (changed.empty())
                continue;
            isWritten_[number] = true;
            reads_.push_back({static_cast<u32>(capture_.launches.size()),
                              static_cast<u32>(launch.changes.size()),
                              {changed, launchTime(pass)},
                              isStation ? station.code : KeyCode()});
            launch.changes.push_back({firstArray_ + number, static_cast<u32>(changed.begin - buffer.extent.begin)});
        }
        capture_.launches.push_back(std::move(launch));
    }

    void noteSort(bool hasResult) {
        const Extent result = path().result().extent;
        for (const TracedCopy& copy : trace_.copiesAfter(passes_.back()))
            if (copy.kind == Transfer::Kind::Download && result.contains(copy.extent.begin) &&
                2 * copy.extent.size() > result.size()) {
                addTransfer(copy.kind, arrayFrom(result.begin) - firstArray_, result.within(copy.extent), 0);
                break;
            }
        capture_.sorts.push_back(
            {.passes = {firstLaunch_ + 1, static_cast<u32>(capture_.launches.size()) + 1},
             .array = firstArray_,
             .type = sort_->order.field.type,
             .offset = sort_->order.field.offset,
             .sortsIndices = sort_->fixedKeys.has_value(),
             .hasResult = hasResult,
             .isJudged = std::ranges::all_of(passes_, [&](u32 pass) { return trace_.launch(pass).isOwn(); })});
    }

    const ProcessTrace& trace_;
    const TracedSort* sort_;
    const std::vector<u32>& passes_;
    Capture& capture_;
    const u32 firstArray_;
    const u32 firstLaunch_;
    /// Those of the keys first, from the input's on.
    std::vector<Buffer> buffers_;
    std::map<u32, bool> isWritten_;
    std::array<u32, 4> counts_{};
    std::vector<Read> reads_;
};

} // namespace

void cutOutSort(const ProcessTrace& trace, const TracedSort& sort, bool hasResult, Capture& capture) {
    Cutter(trace, &sort, sort.passes, capture).run(hasResult);
}

void cutOutLaunches(const ProcessTrace& trace, const std::vector<u32>& passes, Capture& capture) {
    Cutter(trace, nullptr, passes, capture).run(false);
}

} // namespace sortscope
