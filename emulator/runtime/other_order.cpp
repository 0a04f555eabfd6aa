#include "emulator/runtime/other_order.h"

#include "emulator/runtime/grid.h"
#include "emulator/runtime/log.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <map>

namespace sortscope::emulated {
namespace {

constexpr u32 mostTries = 24;
constexpr std::chrono::seconds timeForTries{2};
constexpr u32 cellsShown = 8;

/// Returns whether the result differs.
bool runInOrder(const Launch& launch, Interleaving order) {
    std::map<const Array*, std::string> recorded;
    for (const Array* array : memory.changed) {
        recorded[array].assign(array->own.data, array->bytes);
        std::memcpy(array->own.data, array->logged.get(), array->bytes);
    }
    machine.order = order;
    Grid(launch).run([] {});

    OtherOrderRecord most{currentPass(), order};
    std::string cells;
    for (const Array* array : memory.changed) {
        const std::string_view now(array->own.data, array->bytes);
        const std::string_view then =
            recorded.contains(array) ? recorded[array] : std::string_view(array->logged.get(), array->bytes);
        const u32 cell = greater(array->record.cellBytes, 1);
        OtherOrderRecord found{most.pass, order, array->record.number};
        for (u32 offset = 0; offset + cell <= array->bytes; offset += cell)
            if (now.substr(offset, cell) != then.substr(offset, cell) && found.differingCells++ == 0)
                found.offset = offset;
        if (found.differingCells > most.differingCells) {
            most = found;
            cells = std::string(then.substr(most.offset, cellsShown * cell))
                        .append(now.substr(most.offset, cellsShown * cell));
        }
    }
    logRecord(RecordKind::OtherOrder, most, cells);
    flushLog();
    return most.differingCells > 0;
}

} // namespace

void tryOtherOrders(const Launch& launch) {
    static u32 tries = 0;
    static std::chrono::steady_clock::duration spent{};
    for (const Interleaving order :
         {Interleaving::Reverse, Interleaving::ByBlock, Interleaving::Lockstep, Interleaving::Forward}) {
        if (order == machine.order || launch.kernel->isShownToRace || tries++ >= mostTries || spent > timeForTries)
            continue;
        const auto start = std::chrono::steady_clock::now();
        flushLog();
        const pid_t copy = fork();
        if (copy == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            muteLog();
            alarm(timeForTries.count());
            std::_Exit(runInOrder(launch, order) ? EXIT_SUCCESS : EXIT_FAILURE);
        }
        int status = -1;
        launch.kernel->isShownToRace = copy > 0 && waitpid(copy, &status, 0) == copy && status == 0;
        spent += std::chrono::steady_clock::now() - start;
    }
}

} // namespace sortscope::emulated
