#include "core/recorded/gpu/process_trace.h"

#include "core/base/error.h"
#include "core/recorded/keys/history.h"

#include <algorithm>
#include <cstring>

namespace sortscope {
namespace {

using watched::mostAllocationBytes;

class LaunchLogReader {
public:
    ProcessTrace read(std::string_view log) && {
        trace_.header = take<watched::Header>(log);
        trace_.header.device.back() = trace_.header.failure.back() = '\0';
        require(trace_.header.stop <= watched::Stop::Failed);
        while (log.size() >= sizeof(watched::RecordHeader)) {
            const auto header = take<watched::RecordHeader>(log);
            if (header.bytes > log.size())
                break;
            readRecord(header.kind, log.substr(0, header.bytes));
            log.remove_prefix(header.bytes);
        }
        if (isInLaunch_)
            trace_.launches.back().isFinished = false;
        trace_.lastCopies = placeCopies();
        return std::move(trace_);
    }

private:
    struct Pages {
        Address address = 0;
        std::string_view bytes;
    };

    static void require(bool holds) {
        if (!holds)
            throw InputError("the recorder's log is damaged");
    }

    template <class Record>
    static Record take(std::string_view& bytes) {
        require(bytes.size() >= sizeof(Record));
        Record record;
        std::memcpy(&record, bytes.data(), sizeof record);
        bytes.remove_prefix(sizeof record);
        return record;
    }

    void readRecord(watched::RecordKind kind, std::string_view bytes) {
        require(isInLaunch_ == (kind == watched::RecordKind::LaunchEnd) || kind == watched::RecordKind::Pages);
        switch (kind) {
        case watched::RecordKind::Allocation: return addAllocation(take<watched::AllocationRecord>(bytes));
        case watched::RecordKind::Copy: return addCopy(take<watched::CopyRecord>(bytes));
        case watched::RecordKind::Gap: skipped_ += take<watched::GapRecord>(bytes).launches; return;
        case watched::RecordKind::Launch: return beginLaunch(bytes);
        case watched::RecordKind::Pages: return addPages(bytes);
        case watched::RecordKind::LaunchEnd: return endLaunch(take<watched::LaunchEndRecord>(bytes));
        }
        require(false);
    }

    void addAllocation(const watched::AllocationRecord& record) {
        std::vector<u64>& sizes = trace_.allocationBytes;
        require(record.bytes > 0 && record.bytes < mostAllocationBytes && record.address < ~u64{0} / 2 &&
                record.number < 1 << 22);
        sizes.resize(std::max<u64>(sizes.size(), record.number + 1));
        require(sizes[record.number] == 0 || sizes[record.number] == record.bytes);
        sizes[record.number] = record.bytes;
        for (auto entry = live_.upper_bound(record.address);
             entry != live_.end() && entry->second.address < record.address + record.bytes;)
            entry = live_.erase(entry);
        live_[record.address + record.bytes] = record;
    }

    std::optional<Extent> place(u64 address, u64 bytes) const {
        const auto entry = live_.upper_bound(address);
        if (entry == live_.end() || address < entry->second.address || bytes > entry->first - address)
            return std::nullopt;
        const Address begin = entry->second.number * mostAllocationBytes + address - entry->second.address;
        return Extent{begin, begin + bytes};
    }

    /// A source is placed now. A target may be known only once the next launch has pointed to it.
    void addCopy(const watched::CopyRecord& copy) { copies_.emplace_back(copy, place(copy.from, copy.bytes)); }

    std::vector<TracedCopy> placeCopies() {
        using enum Transfer::Kind;
        std::vector<TracedCopy> placed;
        for (const auto& [copy, from] : std::exchange(copies_, {})) {
            if (const std::optional<Extent> to = place(copy.to, copy.bytes))
                placed.push_back({from ? Copy : copy.from == 0 ? Fill : Upload, *to, from ? from->begin : 0});
            else if (from)
                placed.push_back({Download, *from});
        }
        return placed;
    }

    void addPages(std::string_view bytes) {
        const auto record = take<watched::PagesRecord>(bytes);
        require(record.allocation < trace_.allocationBytes.size() && record.firstPage < mostAllocationBytes &&
                record.firstPage * watched::pageBytes + bytes.size() <= trace_.allocationBytes[record.allocation]);
        pages_.push_back({record.allocation * mostAllocationBytes + record.firstPage * watched::pageBytes, bytes});
    }

    /// Ascending.
    std::vector<Extent> writePages(u32 time) {
        std::ranges::sort(pages_, {}, &Pages::address);
        std::vector<Extent> written;
        for (const Pages& pages : std::exchange(pages_, {})) {
            trace_.memory.write(pages.address, pages.bytes, time);
            require(written.empty() || written.back().end <= pages.address);
            written.push_back({pages.address, pages.address + pages.bytes.size()});
        }
        return written;
    }

    TracedLaunch& addLaunch(TracedLaunch::Kind kind, const watched::LaunchRecord& record, const std::string& symbol) {
        require(trace_.launches.size() < mostLaunches);
        std::shared_ptr<const KernelName>& name = names_[symbol];
        if (!name)
            name = std::make_shared<const KernelName>(symbol);
        return trace_.launches.emplace_back(TracedLaunch{kind, record, name});
    }

    void beginLaunch(std::string_view bytes) {
        const auto record = take<watched::LaunchRecord>(bytes);
        const auto product = [](const std::array<u32, 3>& sides) { return 1.0 * sides[0] * sides[1] * sides[2]; };
        require(record.symbolBytes <= bytes.size() && product(record.grid) >= 1 && product(record.block) >= 1 &&
                product(record.block) <= 1024);
        if (skipped_ > 0) {
            addLaunch(TracedLaunch::Kind::Gap, {std::exchange(skipped_, 0), {1, 1, 1}, {1, 1, 1}}, "");
            findChanges(writePages(launchTime(trace_.lastPass())));
        }
        TracedLaunch& launch = addLaunch(record.isGraph ? TracedLaunch::Kind::Graph : TracedLaunch::Kind::Kernel,
                                         record, std::string(bytes.substr(0, record.symbolBytes)));
        launch.copies = placeCopies();
        launch.hostPages = writePages(hostTime(trace_.lastPass() - 1));
        bytes.remove_prefix(record.symbolBytes);
        const std::size_t all = bytes.size();
        for (u32 number = 1; !bytes.empty(); ++number) {
            const auto size = take<u32>(bytes);
            require(size <= bytes.size());
            readParameter(launch, number, static_cast<u32>(all - bytes.size()), bytes.substr(0, size));
            bytes.remove_prefix(size);
        }
        std::ranges::sort(launch.numbers);
        launch.numbers.erase(std::unique(launch.numbers.begin(), launch.numbers.end()), launch.numbers.end());
        isInLaunch_ = true;
    }

    void readParameter(TracedLaunch& launch, u32 number, u32 position, std::string_view bytes) const {
        if (std::string_view whole = bytes; bytes.size() == 4 || bytes.size() == 8)
            if (const std::int64_t value = bytes.size() == 4 ? take<std::int32_t>(whole) : take<std::int64_t>(whole);
                value >= -1000 && value <= maxElements)
                launch.arguments.emplace_back(number, value);
        for (u32 offset = 0; offset + 4 <= bytes.size(); offset += 4) {
            std::string_view word = bytes.substr(offset);
            const std::optional<Extent> target =
                offset % 8 == 0 && word.size() >= 8 ? place(take<u64>(word), 1) : std::nullopt;
            word = bytes.substr(offset);
            if (target) {
                launch.pointers.push_back({position + offset, target->begin});
                offset += 4;
            } else if (const u32 value = take<u32>(word); value >= 2 && value <= maxElements) {
                launch.numbers.push_back(value);
            }
        }
    }

    void endLaunch(const watched::LaunchEndRecord& end) {
        if (end.nanoseconds > 0 && trace_.launches.back().kind == TracedLaunch::Kind::Kernel)
            trace_.launches.back().kernelMs = static_cast<double>(end.nanoseconds) / 1e6;
        findChanges(writePages(launchTime(trace_.lastPass())));
        isInLaunch_ = false;
    }

    /// The launch's pointers divide a pool into its buffers.
    void findChanges(const std::vector<Extent>& pages) {
        TracedLaunch& launch = trace_.launches.back();
        std::vector<Address> starts;
        for (const TracedPointer& pointer : launch.pointers)
            starts.push_back(pointer.address);
        std::ranges::sort(starts);
        for (Extent rest : pages) {
            while (!rest.empty()) {
                const auto next = std::ranges::upper_bound(starts, rest.begin);
                const Address start =
                    std::max(next == starts.begin() ? 0 : *(next - 1), trace_.allocationOf(rest.begin).begin);
                const Extent piece{rest.begin, next == starts.end() ? rest.end : std::min(rest.end, *next)};
                rest.begin = piece.end;
                const Extent bytes = trace_.memory.changedPart({piece, launchTime(trace_.lastPass())});
                if (bytes.empty())
                    continue;
                if (launch.changes.empty() || launch.changes.back().start != start)
                    launch.changes.push_back({start, bytes});
                launch.changes.back().bytes.end = bytes.end;
            }
        }
    }

    ProcessTrace trace_;
    /// By their end.
    std::map<u64, watched::AllocationRecord> live_;
    std::map<std::string, std::shared_ptr<const KernelName>> names_;
    std::vector<std::pair<watched::CopyRecord, std::optional<Extent>>> copies_;
    std::vector<Pages> pages_;
    u64 skipped_ = 0;
    bool isInLaunch_ = false;
};

} // namespace

bool TracedLaunch::pointsInto(Extent extent) const {
    return std::ranges::any_of(pointers, [&](const TracedPointer& each) { return extent.contains(each.address); });
}

bool TracedLaunch::changesAny(Extent extent) const {
    return std::ranges::any_of(changes, [&](const TracedChange& change) { return change.bytes.overlaps(extent); });
}

Extent ProcessTrace::allocationOf(Address address) const {
    const Address begin = address - address % mostAllocationBytes;
    return {begin, begin + allocationBytes[address / mostAllocationBytes]};
}

ProcessTrace readLaunchLog(std::string_view log) {
    return LaunchLogReader().read(log);
}

} // namespace sortscope
