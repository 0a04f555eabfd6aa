// Launches by the host and by kernels.

#include "emulator/runtime/fibers.h"
#include "emulator/runtime/grid.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/other_order.h"
#include "emulator/runtime/races.h"
#include "emulator/runtime/streams.h"

#include <fmt/format.h>

#include <cstring>
#include <map>

namespace sortscope::emulated {
namespace {

using __sortscope::Size;

constexpr u32 deepestNesting = 4096;
/// Of an object that a kernel takes by value and the compiler by address.
constexpr u32 borrowedBytes = 512;

/// By the thread that has called the kernel, or null for the host.
std::map<const Thread*, Launch> preparedLaunches;
/// Of the running grid.
std::vector<Launch> childLaunches;

template <class T>
T argumentOf(const Launch& launch, const Parameter& parameter) {
    T value;
    std::memcpy(&value, reinterpret_cast<const char*>(launch.pack.data()) + parameter.offset, sizeof value);
    return value;
}

void noteArguments(const Launch& launch) {
    for (const Parameter& parameter : launch.kernel->parameters) {
        if (parameter.kind == Parameter::Kind::Borrowed)
            allowInKernels(argumentOf<const void*>(launch, parameter), borrowedBytes);
        if (parameter.kind != Parameter::Kind::Pointer || parameter.name.empty())
            continue;
        if (Array* array = arrayAt(argumentOf<const void*>(launch, parameter));
            array != nullptr && std::exchange(array->isNamedPoorly, false))
            array->name = parameter.name;
    }
}

/// Why a card would refuse the launch, or nothing.
std::string refusalOf(const Launch& launch, Size dynamicBytes) {
    const auto [x, y, z] = launch.record.block;
    const std::array<u32, 3>& grid = launch.record.grid;
    const double threads = static_cast<double>(x) * y * z;
    const double blocks = static_cast<double>(grid[0]) * grid[1] * grid[2];
    u64 staticBytes = 0;
    for (const Array* array : launch.kernel->sharedArrays)
        staticBytes += array->bytes;
    const u64 allowedBytes =
        std::max<u64>(__sortscope::sharedBytesPerBlock,
                      launch.kernel->allowedDynamicBytes > 0 ? staticBytes + launch.kernel->allowedDynamicBytes : 0);
    if (threads == 0 || blocks == 0)
        return fmt::format("It has 0 {}. Round the division up, as in (n + threads - 1) / threads, and launch nothing "
                           "where there is no work",
                           threads == 0 ? "threads in a block" : "blocks");
    if (threads > u32{__sortscope::threadsPerBlock})
        return fmt::format("It has {} threads in a block, and 1,024 is the most. Use several smaller blocks", threads);
    if (z > 64)
        return fmt::format("Its block has z = {}, and 64 is the most", z);
    if (grid[0] > 0x7FFF'FFFF || greater(grid[1], grid[2]) > 65535)
        return fmt::format("Its grid is {} x {} x {}, and the most is 2,147,483,647 x 65,535 x 65,535", grid[0],
                           grid[1], grid[2]);
    if (blocks > none)
        return "It has more than 2^32 blocks, which is more than the emulator runs";
    if (dynamicBytes > allowedBytes || staticBytes + dynamicBytes > allowedBytes)
        return fmt::format("It asks for {} bytes of shared memory for a block, and {} is the most. Use a smaller tile",
                           staticBytes + dynamicBytes, allowedBytes);
    if (launch.isCooperative && blocks * threads > mostFibers)
        return "A cooperative launch must fit on the card all at once, and the emulator holds 30,000 threads";
    return {};
}

void runWithChildren(Launch& launch, u32 depth, std::vector<Array*>& changedManaged);

/// Those of the tail stream wait until their parent has ended.
void runChildren(bool withTails, u32 depth, std::vector<Array*>& changedManaged) {
    std::vector<Launch> children = std::exchange(childLaunches, {});
    const auto tails = std::stable_partition(children.begin(), children.end(), std::not_fn(&Launch::isTail));
    for (auto child = children.begin(); child != (withTails ? children.end() : tails); ++child)
        runWithChildren(*child, depth + 1, changedManaged);
    if (!withTails)
        childLaunches.assign(tails, children.end());
}

void runWithChildren(Launch& launch, u32 depth, std::vector<Array*>& changedManaged) {
    if (depth > deepestNesting)
        stopWith({.cause = Cause::Crash, .party = {launch.record.launchLine}},
                 "Kernels launch each other more than 4,096 deep. Check that the recursion ends");
    ++program.totals.launches;
    u32 pass = beginPass(launch);
    const auto finishPass = [&] {
        std::ranges::copy_if(memory.changed, std::back_inserter(changedManaged), &Array::isManaged);
        endPass(true);
    };
    forgetFences();
    machine.sawRace = false;
    Grid(launch).run([&] {
        if (childLaunches.empty())
            return;
        finishPass();
        runChildren(false, depth, changedManaged);
        launch.record.parent = pass;
        launch.record.resumesParent = 1;
        pass = beginPass(launch);
    });
    if (machine.sawRace && !launch.record.resumesParent)
        tryOtherOrders(launch);
    finishPass();
    runChildren(true, depth, changedManaged);
}

int start(Launch launch, Triple grid, Triple block, Size sharedBytes, Size stream) {
    const Kernel& kernel = *launch.kernel;
    launch.record = {kernel.firstLine,
                     kernel.lastLineNumber,
                     launch.record.launchLine,
                     {grid.x, grid.y, grid.z},
                     {block.x, block.y, block.z},
                     static_cast<u32>(sharedBytes),
                     machine.thread != nullptr ? currentPass() : 0};
    if (const std::string refusal = refusalOf(launch, sharedBytes); !refusal.empty()) {
        Party party = currentParty();
        party.line = launch.record.launchLine;
        report({.cause = Cause::InvalidLaunch, .party = party},
               fmt::format("A GPU refuses this launch of {}, so it did not run. {}", kernel.name, refusal));
        return __sortscope::__sortscope_error(__sortscope::InvalidConfiguration, false);
    }
    noteArguments(launch);
    if (machine.thread != nullptr) {
        launch.isTail = stream == __sortscope::tailLaunch;
        childLaunches.push_back(std::move(launch));
        return __sortscope::Success;
    }
    const u32 site = __sortscope_site;
    ++machine.hostLaunches;
    showAllToHost();
    beginInStream(stream);
    std::vector<Array*> changedManaged;
    runWithChildren(launch, 0, changedManaged);
    endInStream(stream);
    for (Array* array : changedManaged)
        hideFromHost(*array);
    __sortscope_site = site;
    return __sortscope::Success;
}

Launch launchOf(Kernel& kernel) {
    return {&kernel,
            std::vector<std::max_align_t>(kernel.packBytes / sizeof(std::max_align_t) + 1),
            {.launchLine = currentLine()}};
}

Kernel* kernelAt(const void* address) {
    const auto found = std::ranges::find(program.kernels, address, &Kernel::address);
    return found == program.kernels.end() ? nullptr : &*found;
}

int refuseNonKernel() {
    report({.cause = Cause::InvalidLaunch, .party = currentParty()},
           "This launches a function that is no kernel. Write __global__ before its definition");
    return __sortscope::InvalidValue;
}

} // namespace

extern "C" {

/// What the program calls in place of a kernel fills in the pack that this returns.
void* __sortscope_prepare(u32 kernel) {
    return (preparedLaunches[machine.thread] = launchOf(program.kernels[kernel])).pack.data();
}

void __sortscope_launch(Triple grid, Triple block, Size sharedBytes, Size stream) {
    if (auto prepared = preparedLaunches.extract(machine.thread))
        start(std::move(prepared.mapped()), grid, block, sharedBytes, stream);
    else
        refuseNonKernel();
}

int __sortscope_launchKernel(const void* address, Triple grid, Triple block, void** arguments, Size sharedBytes,
                             Size stream, bool isCooperative) {
    Kernel* const kernel = kernelAt(address);
    if (kernel == nullptr)
        return refuseNonKernel();
    Launch launch = launchOf(*kernel);
    launch.isCooperative = isCooperative;
    for (const Parameter& parameter : kernel->parameters) {
        const void* const from =
            parameter.kind == Parameter::Kind::Borrowed
                ? static_cast<const void*>(&arguments[parameter.argument])
                : static_cast<const char*>(arguments[parameter.argument]) + parameter.offsetInArgument;
        std::memcpy(reinterpret_cast<char*>(launch.pack.data()) + parameter.offset, from, parameter.bytes);
    }
    return start(std::move(launch), grid, block, sharedBytes, stream);
}

void __sortscope_allowShared(const void* address, int bytes) {
    if (Kernel* const kernel = kernelAt(address))
        kernel->allowedDynamicBytes = bytes;
}

void __sortscope_awaitDevice() {
    if (machine.thread == nullptr)
        awaitAllStreams();
    else
        waitIn(&Warp::awaitingChildren);
}
}

} // namespace sortscope::emulated
