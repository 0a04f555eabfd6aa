#include "core/recorded/program/findings.h"

#include "core/recorded/program/explain.h"

#include <algorithm>

namespace sortscope {
namespace {

using emulated::Cause;

bool isNote(Cause cause) {
    return cause == Cause::HarmlessRace || cause == Cause::BarrierAfterExit || cause == Cause::FreesHostMemory;
}

bool isRace(Cause cause) {
    return cause <= Cause::StreamRace;
}

FindingKind kindOf(const ProgramFault& fault) {
    switch (fault.cause) {
    case Cause::Race:
    case Cause::HarmlessRace:
        return fault.party.block == fault.other.block ? FindingKind::RaceInBlock : FindingKind::RaceAcrossBlocks;
    case Cause::StreamRace: return FindingKind::RaceAcrossBlocks;
    case Cause::Outside:
    case Cause::OutsideLocal:
    case Cause::CopyOutside: return FindingKind::OutOfBounds;
    case Cause::Unwritten: return FindingKind::UninitialisedRead;
    case Cause::Freed:
    case Cause::FreedTwice: return FindingKind::UseAfterFree;
    case Cause::WrongSide:
    case Cause::FreesHostMemory:
    case Cause::HostTouchesDevice:
    case Cause::HostTooEarly:
    case Cause::KernelTouchesHost: return FindingKind::HostAccess;
    case Cause::DivergentBarrier:
    case Cause::DivergentWarp:
    case Cause::BarrierAfterExit: return FindingKind::DivergentBarrier;
    case Cause::InvalidLaunch: return FindingKind::InvalidLaunch;
    case Cause::EndlessLoop:
    case Cause::Stopped: return FindingKind::Timeout;
    case Cause::Misaligned:
    case Cause::Crash: break;
    }
    return FindingKind::Crash;
}

class FaultGrouper {
public:
    explicit FaultGrouper(const EmulatorLog& log) : log_(log), capture_(log.capture) {}

    std::vector<Finding> run() const {
        std::vector<const ProgramFault*> causes;
        for (const ProgramFault& fault : log_.faults)
            if (std::ranges::none_of(log_.faults, [&](const ProgramFault& other) { return explains(other, fault); }))
                causes.push_back(&fault);
        std::vector<Finding> findings;
        while (!causes.empty()) {
            // The first, and all that lead back to it.
            auto end = causes.begin() + 1;
            for (auto member = causes.begin(); member != end; ++member)
                end = std::stable_partition(end, causes.end(),
                                            [&](const auto* other) { return haveOneCause(**member, *other); });
            Finding& finding = findings.emplace_back(findingOf(*causes.front()));
            std::for_each(causes.begin() + 1, end, [&](const auto* fault) { finding.count += fault->count; });
            causes.erase(causes.begin(), end);
        }
        std::stable_partition(findings.begin(), findings.end(), std::mem_fn(&Finding::isError));
        return findings;
    }

private:
    bool inOneKernel(const ProgramFault& a, const ProgramFault& b) const {
        return a.isInKernel == b.isInKernel &&
               (!a.isInKernel || capture_.launches[a.pass - 1].firstLine == capture_.launches[b.pass - 1].firstLine);
    }

    bool onOneArray(const ProgramFault& a, const ProgramFault& b) const {
        return a.array != none && b.array != none &&
               capture_.report.arrayNames[a.array] == capture_.report.arrayNames[b.array];
    }

    static bool shareLine(const ProgramFault& a, const ProgramFault& b) {
        const auto hasLine = [&](SourceLine line) {
            return line.isKnown() && (line == b.party.line || line == b.other.line);
        };
        return hasLine(a.party.line) || hasLine(a.other.line);
    }

    /// Whether `effect` would go away with `cause`, which is of another sort.
    bool explains(const ProgramFault& cause, const ProgramFault& effect) const {
        const bool leftWorkUndone = cause.cause == Cause::InvalidLaunch || cause.cause == Cause::CopyOutside ||
                                    cause.cause == Cause::WrongSide || cause.cause == Cause::Crash;
        const bool racesThere = (cause.cause == Cause::Race || cause.cause == Cause::StreamRace) &&
                                onOneArray(cause, effect) && inOneKernel(cause, effect);
        const bool divergesThere = cause.cause == Cause::DivergentBarrier && inOneKernel(cause, effect);
        switch (effect.cause) {
        case Cause::Unwritten:
            return (leftWorkUndone && cause.number < effect.number) || (racesThere && shareLine(cause, effect));
        case Cause::Race: return divergesThere && effect.party.block == effect.other.block;
        case Cause::HarmlessRace: return racesThere || divergesThere;
        case Cause::BarrierAfterExit: return divergesThere;
        // After an allocation that failed.
        case Cause::WrongSide:
        case Cause::KernelTouchesHost: return cause.cause == Cause::Crash && cause.number < effect.number;
        default: return false;
        }
    }

    bool haveOneCause(const ProgramFault& a, const ProgramFault& b) const {
        if (a.cause == Cause::HarmlessRace && b.cause == a.cause && onOneArray(a, b))
            return true;
        if (kindOf(a) != kindOf(b) || isNote(a.cause) != isNote(b.cause))
            return false;
        // A key and its value go wrong together.
        const bool atOneMoment = a.pass == b.pass && a.party.block == b.party.block &&
                                 a.party.thread == b.party.thread && a.other.thread == b.other.thread && a.isInKernel &&
                                 indexOf(a) == indexOf(b);
        if (shareLine(a, b) || atOneMoment)
            return true;
        if (a.cause == Cause::KernelTouchesHost || a.cause == Cause::OutsideLocal)
            return a.cause == b.cause && a.detail == b.detail && inOneKernel(a, b);
        return !isRace(a.cause) && onOneArray(a, b) && (inOneKernel(a, b) || indexOf(a) == indexOf(b));
    }

    std::optional<std::int64_t> indexOf(const ProgramFault& fault) const { return faultIndex(capture_, fault); }

    /// The latest access up to `last` that fits.
    u32 findAccess(const ProgramFault& fault, const emulated::Party& party, u32 last) const {
        const Range logged = capture_.launches[fault.pass - 1].accesses;
        for (u32 number = lesser(last + 1, logged.end); number-- > logged.begin;) {
            const Access& access = capture_.accesses[number];
            const bool fits =
                fault.array == none ||
                (access.array == fault.array && static_cast<u32>(fault.offset) - access.offset < access.bytes &&
                 access.kind == (party.isStore ? AccessKind::Store : AccessKind::Load));
            if (access.block == party.block && access.thread == party.thread && fits)
                return number;
        }
        return none;
    }

    Finding findingOf(const ProgramFault& fault) const {
        Finding finding{.kind = kindOf(fault),
                        .isError = !isNote(fault.cause),
                        .witness = {fault.party.line, fault.party.block, fault.party.thread},
                        .other = {fault.other.line, fault.other.block, fault.other.thread},
                        .array = fault.array,
                        .index = indexOf(fault),
                        .pass = fault.pass,
                        .count = fault.count,
                        .message = explainFault(log_, fault)};
        if (!fault.isInKernel)
            return finding;
        finding.launch = launchNumber(capture_, fault.pass);
        if (fault.access != none) {
            // An access is logged after its faults, and a wide one in pieces.
            u32 last = fault.access;
            while (last + 1 < capture_.accesses.size() && (capture_.accesses[last + 1].flags & Access::Continues))
                ++last;
            finding.witness.access = findAccess(fault, fault.party, last);
            if (fault.cause == Cause::Race || fault.cause == Cause::HarmlessRace)
                finding.other.access = findAccess(fault, fault.other, fault.access);
        }
        return finding;
    }

    const EmulatorLog& log_;
    const Capture& capture_;
};

} // namespace

std::vector<Finding> findingsOf(const EmulatorLog& log) {
    return FaultGrouper(log).run();
}

} // namespace sortscope
