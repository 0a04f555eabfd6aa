// Runs a user's CUDA program on the CPU, in a process of its own. Only runProgram() starts it:
//
//   emulator LOG ORDER SECONDS SOURCE... -- BITCODE... -- NAME ARGUMENT...

#include "emulator/compile/prepare.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/signals.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace sortscope::emulated {
namespace {

/// Takes the words up to the next "--".
std::span<char*> takeGroup(std::span<char*>& words) {
    const std::span group(words.begin(), std::find(words.begin(), words.end(), std::string_view("--")));
    words = words.subspan(std::min(group.size() + 1, words.size()));
    return group;
}

void limit(auto resource, rlim_t soft, rlim_t hard) {
    const rlimit both{soft, hard};
    setrlimit(resource, &both);
}

int emulate(std::span<char*> words) {
    const std::span<char*> settings = takeGroup(words);
    const std::span<char*> bitcodePaths = takeGroup(words);
    if (settings.size() < 4 || bitcodePaths.empty() || words.empty()) {
        std::fputs("This is a part of sortscope. Use `sortscope run`.\n", stderr);
        return EXIT_FAILURE;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    openLog(settings[1]);
    machine.order = static_cast<Interleaving>(std::atoi(settings[2]));
    Module module(bitcodePaths, settings.subspan(4));
    const ReadyProgram ready = prepare(module);
    // A log with anything in it says that the program has linked.
    flushLog();

    const rlim_t seconds = std::atoll(settings[3]);
    limit(RLIMIT_CPU, seconds + 1, seconds + 5);
    limit(RLIMIT_FSIZE, rlim_t{4} << 30, rlim_t{4} << 30);
    limit(RLIMIT_CORE, 0, 0);
    catchSignals();
    // As on a terminal, so that its two streams stay in order and a prompt comes before its answer.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::setvbuf(stdin, nullptr, _IOLBF, BUFSIZ);
    for (const auto construct : ready.constructors)
        construct();
    return ready.main(static_cast<int>(words.size()), words.data(), environ);
}

} // namespace
} // namespace sortscope::emulated

int main(int argc, char** argv) {
    return sortscope::emulated::emulate({argv, static_cast<std::size_t>(argc)});
}
