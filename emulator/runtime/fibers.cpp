#include "emulator/runtime/fibers.h"

#include "emulator/runtime/log.h"

#include <boost/context/fiber.hpp>
#include <sys/mman.h>

#include <cstring>

namespace sortscope::emulated {

/// It runs one thread after the other, and never ends.
struct Fiber {
    boost::context::fiber self;
    boost::context::fiber scheduler;
    char* top = nullptr;
    const void* firstFrame = nullptr;
};

namespace {

constexpr u64 guardBytes = 1 << 16;

u32 fibersMade = 0;
std::vector<Fiber*> spareFibers;

struct GivenStack {
    boost::context::stack_context stack;

    boost::context::stack_context allocate() const { return stack; }
    void deallocate(boost::context::stack_context& /*stack*/) const {}
};

Thread& nextLane() {
    const Warp& warp = *machine.warp;
    return warp
        .lanes[machine.order == Interleaving::Reverse ? std::bit_width(warp.ready) - 1 : std::countr_zero(warp.ready)];
}

void select(Thread& thread) {
    machine.warp->ready &= ~thread.bit();
    machine.thread = &thread;
    threadIdx = thread.index;
}

[[noreturn]] void runThreads(Fiber& fiber) {
    fiber.firstFrame = __builtin_frame_address(0);
    for (;;) {
        machine.thread->acquired = 0;
        machine.thread->hasFenced = false;
        machine.launch->kernel->enter(machine.launch->pack.data());
        machine.warp->alive &= ~machine.thread->bit();
        machine.thread->fiber = nullptr;
        // Most threads never wait, and the next one can have this stack without a switch.
        if (machine.warp->ready != 0 && nextLane().fiber == nullptr) {
            select(nextLane());
            machine.thread->fiber = &fiber;
        } else {
            spareFibers.push_back(&fiber);
            fiber.scheduler = std::move(fiber.scheduler).resume();
        }
    }
}

Fiber* takeFiber() {
    if (!spareFibers.empty()) {
        Fiber* const fiber = spareFibers.back();
        spareFibers.pop_back();
        return fiber;
    }
    if (fibersMade == mostFibers)
        stopWith({.cause = Cause::Crash, .party = currentParty()},
                 "More than 30,000 threads wait at once, which is more than the emulator holds");
    if (stacks == nullptr)
        stacks = reserveAddresses(2 * allStackBytes, PROT_READ | PROT_WRITE);
    char* const bottom = stacks + fibersMade++ * stackBytes;
    mprotect(bottom, guardBytes, PROT_NONE);
    auto* const fiber = new Fiber;
    // Tops at equal offsets would all share a few lines of the cache.
    fiber->top = bottom + stackBytes - fibersMade % 61 * 256;
    GivenStack given;
    given.stack.sp = fiber->top;
    given.stack.size = fiber->top - bottom - guardBytes;
    fiber->self = {std::allocator_arg, given, [fiber](boost::context::fiber&& scheduler) -> boost::context::fiber {
                       fiber->scheduler = std::move(scheduler);
                       runThreads(*fiber);
                   }};
    return fiber;
}

} // namespace

u32 freeFibers() {
    return mostFibers - fibersMade + static_cast<u32>(spareFibers.size());
}

void runReadyLanes() {
    while (machine.warp->ready != 0) {
        Thread& thread = nextLane();
        select(thread);
        if (thread.fiber == nullptr)
            thread.fiber = takeFiber();
        Fiber& fiber = *thread.fiber;
        fiber.self = std::move(fiber.self).resume();
    }
}

void waitIn(u32 Warp::*lanes) {
    Thread& thread = *machine.thread;
    const u32 site = __sortscope_site;
    if (lanes != &Warp::inStep)
        thread.site = site;
    machine.warp->*lanes |= thread.bit();
    thread.fiber->scheduler = std::move(thread.fiber->scheduler).resume();
    __sortscope_site = site;
}

u64 hashOfCalls(const void* frame) {
    // The program is compiled with frame pointers: each frame starts with the one before, and the return address.
    u64 hash = 0;
    for (const auto* link = static_cast<const std::uintptr_t*>(frame);
         link != machine.thread->fiber->firstFrame && isOnStack(link); std::memcpy(&link, link, sizeof link))
        hash = hash * 0x9E37'79B9'7F4A'7C15 + link[1];
    return hash;
}

void keepInStep(u32 site, const void* frame) {
    Thread& thread = *machine.thread;
    thread.site = site;
    thread.frame = static_cast<std::int32_t>(static_cast<const char*>(frame) - thread.fiber->top);
    waitIn(&Warp::inStep);
}

} // namespace sortscope::emulated
