#include "emulator/runtime/signals.h"

#include "emulator/runtime/fibers.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/streams.h"

#include <sys/mman.h>

#include <csignal>

namespace sortscope::emulated {
namespace {

constexpr std::size_t signalStackBytes = 1 << 18;
/// How far below main() an address still counts as the host's stack.
constexpr std::uintptr_t hostStackReach = std::uintptr_t{1} << 33;

std::uintptr_t hostStackTop = 0;

/// Returns if the program can go on.
void onDeviceAddress(const Array& array, const char* address) {
    FaultRecord fault{.party = currentParty(),
                      .other = {array.freedAt},
                      .array = array.record.number,
                      .offset = address - array.address,
                      .amount = array.bytes};
    if (machine.thread != nullptr)
        stopWith({.cause = Cause::Crash, .party = fault.party, .array = fault.array, .offset = fault.offset},
                 "The kernel passes device memory to a function that only the host has");
    if (array.isManaged() && array.storage != nullptr && array.holds(fault.offset, 1) && showAllToHost()) {
        const Touch store = array.own.history[fault.offset >> array.own.historyShift].store;
        fault.cause = Cause::HostTooEarly;
        fault.other = {program.sites[store.site].record.line, store.block, store.thread(), true};
        // The launch may have left this very cell alone, and still be the reason to wait.
        if (store.clock == 0 ? overlapsHost(machine.clock - 1) : overlapsHost(store.clock))
            report(fault);
        return;
    }
    fault.cause = !array.isManaged() ? Cause::HostTouchesDevice : array.storage ? Cause::Outside : Cause::Freed;
    stopWith(fault);
}

const char* describeCrash(int signal, const char* address) {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    switch (signal) {
    case SIGFPE: return "This divides by zero";
    case SIGABRT:
        return "The program aborted here: an assertion failed, an exception was not caught, or the heap is "
               "damaged. The end of its output may say which";
    case SIGXFSZ: return "The program wrote a file of more than 4 GiB";
    case SIGSEGV:
        if (machine.thread != nullptr && isOnStack(address))
            return "A thread's stack is full. Check that the recursion ends, and that local arrays are small";
        if (hostStackTop - number < hostStackReach)
            return "The host's stack is full. Check that any recursion ends, and get large arrays from malloc() or new";
        return number < 4096 ? "This uses a null pointer"
                             : "This uses memory that the program does not own. Check the index and the pointer";
    default: return "The program crashed here";
    }
}

void onCrash(int signal, siginfo_t* info, void* /*context*/) {
    const auto* const address = static_cast<const char*>(info->si_addr);
    if (const Array* array = signal == SIGSEGV ? arrayAt(address) : nullptr)
        onDeviceAddress(*array, address);
    else
        stopWith({.cause = Cause::Crash, .party = currentParty()}, describeCrash(signal, address));
}

} // namespace

void catchSignals() {
    hostStackTop = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const stack_t stack{reserveAddresses(signalStackBytes, PROT_READ | PROT_WRITE), 0, signalStackBytes};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    action.sa_sigaction = onCrash;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXFSZ})
        sigaction(signal, &action, nullptr);
    action.sa_sigaction = [](int, siginfo_t*, void*) { stopSoon(); };
    for (const int signal : {SIGTERM, SIGXCPU})
        sigaction(signal, &action, nullptr);
}

} // namespace sortscope::emulated
