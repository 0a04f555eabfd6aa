#include "core/recorded/capture.h"

#include "core/base/error.h"
#include "core/keys/bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace sortscope {
namespace {

class CaptureValidator {
public:
    explicit CaptureValidator(const Capture& capture) : capture_(capture) {}

    void run() {
        require(capture_.launches.size() <= mostLaunches && capture_.accesses.size() <= mostAccesses &&
                    capture_.arrays.size() == capture_.report.arrayNames.size(),
                "size");
        require(!capture_.report.files.empty() || !capture_.device.empty(), "source");
        require(capture_.accesses.size() == (capture_.launches.empty() ? 0 : capture_.launches.back().accesses.end),
                "log");
        forEach("array", capture_.arrays, &CaptureValidator::checkArray);
        forEach("launch", capture_.launches, &CaptureValidator::checkLaunch);
        forEach("transfer", capture_.transfers, &CaptureValidator::checkTransfer);
        forEach("sort", capture_.sorts, &CaptureValidator::checkSort);
        forEach("finding", capture_.report.findings, &CaptureValidator::checkFinding);
        forEach("line", capture_.report.lines, &CaptureValidator::checkCost);
        forEach("site", capture_.report.sites, &CaptureValidator::checkLine);
    }

private:
    template <class Item>
    void forEach(std::string_view noun, const std::vector<Item>& items, void (CaptureValidator::*check)(const Item&)) {
        noun_ = noun;
        for (number_ = 0; number_ < items.size(); ++number_)
            (this->*check)(items[number_]);
    }

    void require(bool holds, std::string_view what) const {
        if (!holds)
            throw InputError(fmt::format("{} {} has an impossible {}", noun_, number_, what));
    }

    bool fits(u32 array, u64 offset, u64 bytes) const {
        return array < capture_.arrays.size() && offset + bytes <= capture_.arrays[array].bytes;
    }

    bool fitsGlobal(u32 array, u64 offset, u64 bytes) const {
        return fits(array, offset, bytes) && capture_.arrays[array].space != ArraySpace::Shared;
    }

    void checkLine(const SourceLine& line) {
        require(!line.isKnown() || (line.file < capture_.report.files.size() && line.number > 0), "line");
    }

    void checkCost(const LineCost& cost) {
        require(cost.line.isKnown(), "line");
        checkLine(cost.line);
    }

    void checkArray(const CapturedArray& array) {
        require(array.space <= ArraySpace::Shared && array.cellBytes > 0 && array.cellBytes <= mostCapturedBytes &&
                    array.bytes <= (array.space == ArraySpace::Shared ? 1U << 18 : mostCapturedBytes),
                "size");
        require(!array.type || (*array.type <= KeyType::Float64 && keyBytes(*array.type) == array.cellBytes), "type");
        require(array.rowCells == 0 || array.cells() % array.rowCells == 0, "row");
    }

    void checkLaunch(const CapturedLaunch& launch) {
        checkLine(launch.firstLine);
        checkLine(launch.launchLine);
        const auto within = [](const std::array<u32, 3>& sides, double most) {
            const double product = static_cast<double>(sides[0]) * sides[1] * sides[2];
            return product >= 1 && product <= most;
        };
        require(within(launch.grid, none) && within(launch.block, 1024), "shape");
        require(launch.parent <= number_ && (launch.parent > 0 || !launch.resumesParent), "parent");
        require(launch.accesses.begin == accessesSeen_ && launch.accesses.begin <= launch.accesses.end &&
                    launch.accesses.end <= capture_.accesses.size(),
                "log");
        for (; accessesSeen_ < launch.accesses.end; ++accessesSeen_)
            require(isPossible(capture_.accesses[accessesSeen_], launch), "access");
        for (const Stretch& change : launch.changes)
            require(fitsGlobal(change.array, change.offset, change.bytes.size()), "change");
    }

    bool isPossible(const Access& access, const CapturedLaunch& launch) const {
        const auto isEarlier = [&](u32 other) {
            return other < accessesSeen_ &&
                   (capture_.accesses[other].touchesMemory() || capture_.accesses[other].kind == AccessKind::Shuffle);
        };
        if (access.kind > AccessKind::GridBarrier || access.block >= launch.blocks() ||
            access.thread >= launch.threads() || access.site >= capture_.report.sites.size() || access.bytes > 8 ||
            !(access.source == none || isEarlier(access.source)))
            return false;
        if (!access.touchesMemory() && access.array != none)
            return false;
        if (access.kind == AccessKind::Compare)
            return isEarlier(access.source) && isEarlier(access.offset);
        if (access.kind == AccessKind::Shuffle)
            return access.offset < launch.threads() && access.bytes > 0;
        if (!access.touchesMemory())
            return true;
        return access.bytes > 0 && (access.flags & Access::Missed ? fits(access.array, 0, 0)
                                                                  : fits(access.array, access.offset, access.bytes));
    }

    void checkTransfer(const Transfer& transfer) {
        checkLine(transfer.line);
        require(transfer.afterPass <= capture_.launches.size() &&
                    (number_ == 0 || capture_.transfers[number_ - 1].afterPass <= transfer.afterPass),
                "pass");
        require(transfer.kind <= Transfer::Kind::Download &&
                    fitsGlobal(transfer.stretch.array, transfer.stretch.offset, transfer.bytes) &&
                    transfer.stretch.bytes.size() == (transfer.kind == Transfer::Kind::Download ? 0 : transfer.bytes),
                "size");
        require(transfer.kind != Transfer::Kind::Copy || fitsGlobal(transfer.from, transfer.fromOffset, transfer.bytes),
                "source");
    }

    void checkSort(const NotedSort& sort) {
        require(sort.passes.begin >= (number_ == 0 ? 1 : capture_.sorts[number_ - 1].passes.end) &&
                    !sort.passes.empty() && sort.passes.end <= capture_.launches.size() + 1,
                "pass");
        require(fitsGlobal(sort.array, 0, 0) && sort.type <= KeyType::Float64 &&
                    sort.offset + keyBytes(sort.type) <= capture_.arrays[sort.array].cellBytes,
                "key");
        const u32 stride = capture_.arrays[sort.array].cellBytes;
        const auto input = std::ranges::find(capture_.transfers, sort.array,
                                             [](const Transfer& transfer) { return transfer.stretch.array; });
        require(input != capture_.transfers.end() && input->kind == Transfer::Kind::Upload &&
                    input->afterPass + 1 == sort.passes.begin && input->stretch.offset == 0 && input->bytes >= stride &&
                    input->bytes / stride <= maxElements,
                "input");
        const u32 moving = sort.sortsIndices ? 4 : stride;
        for (u32 pass = sort.passes.begin; pass < sort.passes.end; ++pass)
            for (const u32 array : {capture_.launches[pass - 1].keysBefore, capture_.launches[pass - 1].keysAfter})
                require(fitsGlobal(array, 0, u64{input->bytes / stride} * moving) &&
                            capture_.arrays[array].cellBytes == moving && !(sort.sortsIndices && array == sort.array),
                        "buffer");
    }

    void checkFinding(const Finding& finding) {
        require(finding.kind <= FindingKind::Crash, "kind");
        require(finding.array == none ? !finding.index : fits(finding.array, 0, 0), "array");
        require(finding.pass <= capture_.launches.size(), "pass");
        for (const Witness& witness : {finding.witness, finding.other}) {
            checkLine(witness.line);
            require(witness.access == none || witness.access < accessesSeen_, "access");
        }
    }

    const Capture& capture_;
    std::string_view noun_ = "recording";
    u32 number_ = 0;
    u32 accessesSeen_ = 0;
};

} // namespace

std::string titleOf(const Capture& capture) {
    if (capture.report.files.empty())
        return capture.command;
    const std::string& name = capture.report.files.front().name;
    return name.substr(name.rfind('/') + 1);
}

u32 launchNumber(const Capture& capture, u32 pass) {
    while (pass > 0 && capture.launches[pass - 1].resumesParent)
        pass = capture.launches[pass - 1].parent;
    return pass - static_cast<u32>(std::count_if(capture.launches.begin(), capture.launches.begin() + pass,
                                                 std::mem_fn(&CapturedLaunch::resumesParent)));
}

void validate(const Capture& capture) {
    CaptureValidator(capture).run();
}

} // namespace sortscope
