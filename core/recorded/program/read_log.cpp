#include "core/recorded/program/read_log.h"

#include "core/base/error.h"

#include <QString>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

namespace sortscope {
namespace {

class EmulatorLogReader {
public:
    explicit EmulatorLogReader(std::vector<SourceFile> files) { capture_.report.files = std::move(files); }

    EmulatorLog read(std::string_view bytes) {
        while (bytes.size() >= sizeof(emulated::RecordHeader)) {
            const auto header = take<emulated::RecordHeader>(bytes);
            if (header.bytes > bytes.size())
                break;
            readRecord(header.kind, bytes.substr(0, header.bytes));
            bytes.remove_prefix(header.bytes);
        }
        addLines();
        validate(capture_);
        for (const ProgramFault& fault : log_.faults)
            require(fault.cause <= emulated::Cause::Crash && fault.pass <= capture_.launches.size() &&
                    (fault.pass > 0 || !fault.isInKernel) &&
                    (fault.array == none || fault.array < capture_.arrays.size()) && isInFile(fault.party.line) &&
                    isInFile(fault.other.line));
        for (const OtherOrder& other : log_.otherOrders)
            require(other.order <= Interleaving::ByBlock &&
                    (other.differingCells == 0 || other.array < capture_.arrays.size()));
        return std::move(log_);
    }

private:
    static void require(bool holds) {
        if (!holds)
            throw InputError("a record is impossible");
    }

    static std::string validText(std::string_view bytes) {
        return QString::fromUtf8(bytes.data(), std::ssize(bytes)).toStdString();
    }

    bool isInFile(SourceLine line) const { return !line.isKnown() || line.file < capture_.report.files.size(); }

    template <class Record>
    static Record take(std::string_view& bytes) {
        Record record;
        require(bytes.size() >= sizeof record);
        std::memcpy(static_cast<void*>(&record), bytes.data(), sizeof record);
        bytes.remove_prefix(sizeof record);
        return record;
    }

    /// The item that a record replaces, or a new one.
    template <class Item>
    static Item& numbered(std::vector<Item>& items, u32 number) {
        require(number <= items.size() + 1);
        items.resize(std::max<std::size_t>(items.size(), number + 1));
        return items[number];
    }

    CapturedLaunch& runningLaunch() {
        require(isInLaunch_);
        return capture_.launches.back();
    }

    void readRecord(emulated::RecordKind kind, std::string_view bytes) {
        using namespace emulated;
        switch (kind) {
        case RecordKind::Site: {
            const auto site = take<SiteRecord>(bytes);
            require(site.number < 1 << 16);
            sites_.resize(std::max<std::size_t>(sites_.size(), site.number + 1));
            sites_[site.number] = site;
            return;
        }
        case RecordKind::Array: return readArray(bytes);
        case RecordKind::Launch: return readLaunch(bytes);
        case RecordKind::Accesses: {
            std::vector<Access>& accesses = capture_.accesses;
            const std::size_t first = accesses.size();
            accesses.resize(first + bytes.size() / sizeof(Access));
            bytes.copy(reinterpret_cast<char*>(accesses.data() + first), (accesses.size() - first) * sizeof(Access));
            runningLaunch().accesses.end = static_cast<u32>(accesses.size());
            return;
        }
        case RecordKind::Change: {
            const auto change = take<ChangeRecord>(bytes);
            return runningLaunch().changes.push_back({change.array, change.offset, std::string(bytes)});
        }
        case RecordKind::LaunchEnd: {
            const auto end = take<LaunchEndRecord>(bytes);
            runningLaunch().isLogged = end.isLogged;
            runningLaunch().isFinished = end.isFinished;
            isInLaunch_ = false;
            return;
        }
        case RecordKind::Transfer: {
            const auto copy = take<TransferRecord>(bytes);
            // The host's stores to managed memory are noticed only when a kernel first touches it.
            const auto afterPass = static_cast<u32>(capture_.launches.size() - isInLaunch_);
            return capture_.transfers.push_back({static_cast<Transfer::Kind>(copy.kind),
                                                 afterPass,
                                                 copy.line,
                                                 {copy.array, copy.offset, std::string(bytes)},
                                                 copy.bytes,
                                                 copy.from,
                                                 copy.fromOffset});
        }
        case RecordKind::Fault: {
            const auto fault = take<FaultRecord>(bytes);
            numbered(log_.faults, fault.number) = {fault, validText(bytes)};
            return;
        }
        case RecordKind::OtherOrder: {
            const auto other = take<OtherOrderRecord>(bytes);
            return log_.otherOrders.push_back({other, std::string(bytes)});
        }
        case RecordKind::Totals: log_.totals = take<TotalsRecord>(bytes); return;
        }
        require(false);
    }

    void readArray(std::string_view bytes) {
        const auto record = take<emulated::ArrayRecord>(bytes);
        CapturedArray array{record.space, record.bytes, record.cellBytes};
        if (record.type != emulated::noKeyType)
            array.type = static_cast<KeyType>(record.type);
        // Nothing has used it, so nothing will show it.
        if (array.cellBytes == 0)
            array = {record.space, record.bytes, 4, KeyType::Int32};
        if (record.rowCells > 0 && array.cells() % record.rowCells == 0)
            array.rowCells = record.rowCells;
        numbered(capture_.arrays, record.number) = array;
        numbered(capture_.report.arrayNames, record.number) = validText(bytes);
    }

    void readLaunch(std::string_view bytes) {
        const auto record = take<emulated::LaunchRecord>(bytes);
        const auto logged = static_cast<u32>(capture_.accesses.size());
        CapturedLaunch launch{.firstLine = record.firstLine,
                              .lastLineNumber = record.lastLineNumber,
                              .launchLine = record.launchLine,
                              .grid = record.grid,
                              .block = record.block,
                              .sharedBytes = record.sharedBytes,
                              .parent = record.parent,
                              .resumesParent = record.resumesParent != 0,
                              .accesses = {logged, logged},
                              .isLogged = false,
                              .isFinished = false};
        std::istringstream text(validText(bytes));
        std::getline(text, launch.kernel);
        for (std::pair<std::string, std::int64_t> argument; text >> argument.first >> argument.second;)
            launch.arguments.push_back(argument);
        capture_.report.launches += !launch.resumesParent;
        capture_.launches.push_back(std::move(launch));
        isInLaunch_ = true;
    }

    void addLines() {
        std::map<SourceLine, LineCost> lines;
        for (const emulated::SiteRecord& site : sites_) {
            capture_.report.sites.push_back(site.line);
            if (!site.line.isKnown() || site.loads + site.stores == 0)
                continue;
            const LineCost sum = lines[site.line];
            lines[site.line] = {site.line,
                                sum.loads + site.loads,
                                sum.stores + site.stores,
                                sum.sectors + site.sectors,
                                sum.wavefronts + site.wavefronts,
                                sum.conflicts + site.conflicts};
        }
        for (const auto& [line, cost] : lines)
            capture_.report.lines.push_back(cost);
    }

    EmulatorLog log_;
    Capture& capture_ = log_.capture;
    std::vector<emulated::SiteRecord> sites_;
    bool isInLaunch_ = false;
};

} // namespace

EmulatorLog readEmulatorLog(std::string_view bytes, std::vector<SourceFile> files) {
    return EmulatorLogReader(std::move(files)).read(bytes);
}

} // namespace sortscope
