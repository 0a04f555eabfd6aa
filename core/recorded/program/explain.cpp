#include "core/recorded/program/explain.h"

#include "core/base/text.h"
#include "core/keys/bytes.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// By Interleaving.
constexpr std::array<std::string_view, 4> orderWords = {"the first thread first", "the last thread first",
                                                        "the lanes of each warp in step", "one block after the other"};

class FaultExplainer {
public:
    FaultExplainer(const EmulatorLog& log, const ProgramFault& fault)
        : log_(log), capture_(log.capture), fault_(fault) {}

    std::string tell() const {
        using emulated::Cause;
        const std::string access = fmt::format("{} {} {}", who(fault_.party, true), verb(), cell());
        switch (fault_.cause) {
        case Cause::Race: return fmt::format("{}, {}. {}{}", access, clash(), consequence(), raceCure());
        case Cause::HarmlessRace:
            return fmt::format("{}, {}. The store does not change the value, so with this input it does no harm.",
                               access, clash());
        case Cause::StreamRace:
            return fmt::format(
                "{}, which a kernel in another stream {} on {}, and the two may run at the same time. Put "
                "both in one stream, or make this one wait with cudaStreamWaitEvent().",
                access, fault_.other.isStore ? "writes" : "reads", otherLine());
        case Cause::Outside: return fmt::format("{}, but {}. {}", access, extent(), boundsCure());
        case Cause::OutsideLocal:
            return fault_.detail.empty()
                       ? fmt::format(
                             "{} {} past the end of the memory that it got from malloc() or new. Check the index.",
                             who(fault_.party, true), verb())
                       : fmt::format("{0} {1} {2}[{3}], but its local array {2} has only {4} cells. Check the index, "
                                     "or make the array larger.",
                                     who(fault_.party, true), verb(), fault_.detail, fault_.offset, fault_.amount);
        case Cause::Misaligned:
            return fmt::format(
                "{} {} from byte {} of {}, which is no multiple of the access's size. A GPU stops there with "
                "\"misaligned address\". Round the offset to such a multiple.",
                who(fault_.party, true), verb(), fault_.offset, name());
        case Cause::Unwritten:
            return fmt::format(
                "{}, which nothing has written. On a GPU it holds whatever was there before. {}", access,
                !fault_.isInKernel ? "Check that this is the array that the kernels write."
                : array().space == ArraySpace::Shared
                    ? "Fill every cell that is read, or do not read this one."
                    : "Copy into it or clear it first, and check that the size of the copy is in bytes.");
        case Cause::Freed:
            return fault_.other.line.isKnown()
                       ? fmt::format("{} uses {}, which was freed on {}. Free it after its last use.",
                                     who(fault_.party, true), name(), otherLine())
                       : fmt::format(
                             "{}, which is the shared memory of another launch. Pass global memory to a kernel.",
                             access);
        case Cause::FreedTwice:
            return fmt::format("This frees {}, which was already freed on {}. Free it once.", name(), otherLine());
        case Cause::CopyOutside:
            return fmt::format(
                "This call fails: it {} {} bytes of {} from byte {} on, and the array has {}. Make its size "
                "and that of the allocation agree; both count bytes.",
                verb(), groupedDigits(fault_.amount), name(), fault_.offset, groupedDigits(array().bytes));
        case Cause::FreesHostMemory:
            return "This call fails, and frees nothing. Give cudaFree() only what cudaMalloc() or cudaMallocManaged() "
                   "returned, and cudaFreeHost() only what cudaMallocHost() returned.";
        case Cause::HostTouchesDevice:
            return fmt::format(
                "The host uses {}, which is in the GPU's memory, so the program stops here. Copy it with "
                "cudaMemcpy(), or allocate it with cudaMallocManaged(), and free it with cudaFree().",
                cell());
        case Cause::HostTooEarly:
            return fmt::format(
                "The host uses {} while a kernel may still be writing that array. A launch returns at once: "
                "call cudaDeviceSynchronize() before this line.",
                cell());
        case Cause::KernelTouchesHost:
            return fmt::format(
                "{} {} {}. A GPU stops there with \"illegal memory access\". Give the kernel a pointer from "
                "cudaMalloc(), and copy the data there first.",
                who(fault_.party, true), verb(),
                fault_.amount < 1 << 20 ? "through a null pointer" : "the host's memory");
        case Cause::DivergentBarrier: return divergence();
        case Cause::DivergentWarp:
            return fmt::format(
                "{} waits here for the lanes in its mask {:#x}, but {} waits on {}. A GPU may hang. Let all "
                "of these lanes make the call, or leave the others out of the mask.",
                who(fault_.party, true), fault_.amount, who(fault_.other), otherLine());
        case Cause::BarrierAfterExit:
            return withNumbers(
                "When block {} reaches this barrier, {} of its threads had already left the kernel. Cards "
                "since Volta do not wait for them, but it is safer to let every thread reach it.",
                {fault_.party.block, fault_.amount});
        case Cause::EndlessLoop:
            return fmt::format(
                "{} never leaves this loop: a round ends as it began, and no other thread changes what it "
                "reads. Check that each round moves a bound or a counter.",
                who(fault_.party, true));
        case Cause::WrongSide:
        case Cause::InvalidLaunch:
        case Cause::Stopped:
        case Cause::Crash: break;
        }
        const bool namesThread = fault_.cause == Cause::Crash && fault_.party.thread != none;
        return fault_.detail + (namesThread ? fmt::format(". It happened in {}.", who(fault_.party)) : ".");
    }

private:
    CapturedArray array() const { return fault_.array == none ? CapturedArray() : capture_.arrays[fault_.array]; }
    std::string name() const { return fault_.array == none ? "memory" : capture_.report.arrayNames[fault_.array]; }
    std::string_view verb() const { return fault_.party.isStore ? "writes" : "reads"; }

    std::string cell() const {
        const std::int64_t index = faultIndex(capture_, fault_).value_or(0);
        if (const u32 columns = array().rowCells; columns > 0 && index >= 0)
            return fmt::format("{}[{}][{}]", name(), index / columns, index % columns);
        return array().cells() == 1 && index == 0 ? name() : fmt::format("{}[{}]", name(), index);
    }

    std::string who(const emulated::Party& party, bool startsSentence = false) const {
        if (party.thread == none)
            return startsSentence ? "The host" : "the host";
        const bool hasOneBlock = fault_.pass > 0 && capture_.launches[fault_.pass - 1].blocks() == 1;
        return fmt::format("{}hread {}{}", startsSentence ? 'T' : 't', party.thread,
                           hasOneBlock ? "" : fmt::format(" of block {}", party.block));
    }

    std::string otherLine() const {
        const SourceLine line = fault_.other.line;
        if (line == fault_.party.line || !line.isKnown())
            return line.isKnown() ? "this line" : "another line";
        return line.file == fault_.party.line.file
                   ? fmt::format("line {}", line.number)
                   : fmt::format("line {} of {}", line.number, capture_.report.files[line.file].name);
    }

    std::string clash() const {
        return fmt::format("which {} {} on {}, and nothing says which of them goes first", who(fault_.other),
                           fault_.other.isStore ? "writes" : "reads", otherLine());
    }

    std::string cellsText(u32 array, std::string_view bytes) const {
        const Dataset cells{
            keysFromBytes(bytes, capture_.arrays[array].type.value_or(KeyType::Int32), std::endian::native)};
        std::string text;
        for (u32 index = 0; index < cells.size(); ++index)
            text += (index > 0 ? " " : "") + cells.text(index);
        return text;
    }

    std::string consequence() const {
        // What the other order changes may be the work of the kernel's first race alone.
        if (std::ranges::any_of(log_.faults, [&](const ProgramFault& earlier) {
                return earlier.cause == fault_.cause && earlier.pass == fault_.pass && earlier.number < fault_.number;
            }))
            return {};
        bool wasTried = false;
        for (const OtherOrder& other : log_.otherOrders) {
            if (other.pass < fault_.pass || other.pass > capture_.launches.size() || fault_.pass == 0 ||
                capture_.launches[other.pass - 1].firstLine != capture_.launches[fault_.pass - 1].firstLine)
                continue;
            wasTried = true;
            if (other.differingCells == 0)
                continue;
            const std::string_view cells = other.cells;
            return fmt::format(
                "It matters: here launch {} leaves {} from {}[{}] on, and with {} it leaves {} ({}). ",
                launchNumber(capture_, other.pass), cellsText(other.array, cells.substr(0, cells.size() / 2)),
                capture_.report.arrayNames[other.array], other.offset / capture_.arrays[other.array].cellBytes,
                orderWords.at(static_cast<std::size_t>(other.order)),
                cellsText(other.array, cells.substr(cells.size() / 2)),
                other.differingCells == 1 ? "1 cell differs" : withNumbers("{} cells differ", {other.differingCells}));
        }
        return wasTried ? "The other orders that were tried give the same result for this input, but a GPU may use yet "
                          "another. "
                        : "";
    }

    std::string raceCure() const {
        const bool isOneCellForAll = fault_.party.line == fault_.other.line;
        const std::string_view orElse =
            isOneCellForAll ? " If both are meant to update this cell, use an atomic such as atomicAdd()." : "";
        if (fault_.party.block != fault_.other.block)
            return fmt::format(
                "__syncthreads() holds only one block: end the kernel between the two, and launch again.{}", orElse);
        const auto skipped = std::ranges::find_if(log_.faults, [&](const ProgramFault& note) {
            return note.cause == emulated::Cause::BarrierAfterExit && note.pass == fault_.pass;
        });
        return fmt::format("Put __syncthreads() between the two, or let only one thread use the cell.{}{}", orElse,
                           skipped == log_.faults.end()
                               ? ""
                               : fmt::format(" The barrier on line {} holds only the threads that reach it.",
                                             skipped->party.line.number));
    }

    std::string divergence() const {
        const std::string first = who(fault_.party, true);
        if (!fault_.other.line.isKnown())
            return first +
                   " waits here for the whole grid, but other blocks have ended. Every thread must reach grid.sync().";
        return fmt::format(
            "{} waits at this barrier, while {} {}. A GPU may hang or go wrong. All threads of a block must reach the "
            "same __syncthreads() together: move it out of the branch.",
            first, who(fault_.other),
            fault_.other.line == fault_.party.line ? "comes to this line in another round of a loop, or by another call"
                                                   : "waits at the one on " + otherLine());
    }

    std::string extent() const {
        const u64 cells = fault_.amount / array().cellBytes;
        return fault_.offset < 0
                   ? fmt::format("{} starts at index 0", name())
                   : name() + withNumbers(cells == 0 ? " has {} cell{s}" : " has only {} cell{s}", {cells});
    }

    std::string_view boundsCure() const {
        if (fault_.offset >= 0 && fault_.offset / array().cellBytes >= 1U << 31)
            return "An unsigned index has gone below 0: check it before the access.";
        if (fault_.offset >= 0 && array().space == ArraySpace::Shared && fault_.pass > 0 &&
            fault_.amount == capture_.launches[fault_.pass - 1].sharedBytes)
            return "Its size is the third number in <<< >>>, which counts bytes.";
        return fault_.offset < 0 ? "Check the index before the access."
                                 : "Check the index before the access, or make the array larger.";
    }

    const EmulatorLog& log_;
    const Capture& capture_;
    const ProgramFault& fault_;
};

} // namespace

std::optional<std::int64_t> faultIndex(const Capture& capture, const ProgramFault& fault) {
    if (fault.array == none || fault.cause == emulated::Cause::FreedTwice || fault.cause == emulated::Cause::WrongSide)
        return std::nullopt;
    const CapturedArray& array = capture.arrays[fault.array];
    // A copy goes wrong at the first cell that is not there.
    if (fault.cause == emulated::Cause::CopyOutside && fault.offset >= 0 && fault.offset < array.bytes)
        return array.cells();
    return fault.offset / array.cellBytes - (fault.offset % array.cellBytes < 0);
}

std::string explainFault(const EmulatorLog& log, const ProgramFault& fault) {
    return FaultExplainer(log, fault).tell();
}

} // namespace sortscope
