#pragma once

#include "app/cli/backend_choice.h"
#include "app/cli/command.h"
#include "core/files/input/read.h"
#include "core/files/lesson/lesson.h"
#include "core/sorts/engine/built_in_run.h"

namespace sortscope {

/// What the RUN options ask for.
struct RunRequest {
    /// Its data is null where no input was given.
    RunSpec spec;
    /// The lesson that `spec` came from, unless other options changed its run.
    std::optional<Lesson> lesson;
    /// The user's program that the lesson holds, with the key options. `spec` has its keys.
    std::optional<RunOpener> recording;
    /// False where options ask for a built-in sort of the recording's keys.
    bool playsRecording = false;
    BackendChoice backend = BackendChoice::Auto;
    /// Empty for `auto`.
    std::optional<u64> memory;

    u64 jobBudget() const { return memory.value_or(defaultMemoryBudget); }
    u64 seekingBudget() const { return memory.value_or(automaticMemoryBudget); }
};

/// Whether a command refuses to go on without --values, --input, --generate or --lesson.
enum class InputNeed : u8 {
    Required,
    Optional,
    /// The options are checked and nothing is read or generated, for a command that makes its own inputs.
    Ignored,
};

std::vector<Option> runOptions();

/// Reads or generates the input. A positional called "FILE", if the command has one, is a lesson or data.
/// Throws InputError.
RunRequest readRunRequest(const Arguments& arguments, InputNeed need = InputNeed::Required);

/// For a command that cannot play a recording: it gets a built-in sort of the recording's keys, and the user is told.
RunRequest asBuiltIn(RunRequest request);

/// For output that holds no times. `auto` then leaves the GPU alone for a run that the CPU ends before CUDA has
/// started.
RunRequest withoutTimes(RunRequest request, u32 mostKeys = 1 << 20);

/// --type, --column and the other options that say how to read the input.
ReadOptions readOptions(const Arguments& arguments);

/// Starts a run, verifies its lesson, and hands it to `work`, as onBackend() does. Without a budget it should only go
/// forwards.
void withRun(const RunRequest& request, u64 memoryBudget, const std::function<void(Run&)>& work);

/// --passes A-B, A- or A, or --pass K, as a half-open range; all passes without either. Throws InputError past the
/// last.
Range readPasses(const Arguments& arguments, const Outline& outline);

/// Shows a percentage on standard error, where that is a terminal and the work takes a while.
Progress terminalProgress(std::string activity);

} // namespace sortscope
