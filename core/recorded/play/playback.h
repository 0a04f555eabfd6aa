#pragma once

#include "core/model/metrics.h"
#include "core/recorded/play/program_run.h"
#include "core/recorded/play/swaps.h"

namespace sortscope {

/// All that is worked out once for the runs of a ProgramRecording. Immutable.
struct Playback {
    explicit Playback(std::shared_ptr<const ProgramRecording> recording);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;

    /// Of the run's pass, from 1.
    u32 launchOf(u32 pass) const { return pass + passes.begin - 1; }
    /// For pass 0, the input's region.
    KeyTrail::Station stationOf(u32 pass) const {
        return pass == 0 ? KeyTrail::Station() : trail->stationOf(launchOf(pass));
    }
    /// Of the state after a pass.
    u32 timeOf(u32 pass) const { return pass == 0 ? hostTime(passes.begin - 1) : launchTime(launchOf(pass)); }
    u32 elementOf(u32 access) const { return namer ? namer->elementOf(access) : none; }
    Deed deedOf(u32 access) const { return namer ? deeds[access] : Deed::Nothing; }
    const std::string& nameOf(u32 array) const { return outline->program->arrayNames[array]; }
    bool isShared(u32 array) const { return capture.arrays[array].space == ArraySpace::Shared; }
    /// How an array is read as a table. A struct is read in words, with a table for each of them.
    KeyField wordOf(u32 array) const;

    std::shared_ptr<const ProgramRecording> recording;
    const Capture& capture;
    /// By array: the bytes of its narrowest access, up to 4.
    std::vector<u8> wordBytes;
    /// Those of the capture that the run has.
    Range passes;

    /// All of these are empty where no keys were found.
    std::optional<CapturedSort> sort;
    std::optional<KeyTrail> trail;
    std::optional<KeyNamer> namer;
    std::vector<Deed> deeds;
    std::vector<std::string> regionNames;
    TaskTree tasks;

    std::shared_ptr<Outline> outline;
    /// By pass, without the descents. Empty for a pass that was not logged whole.
    std::vector<std::optional<Counts>> counts;
};

/// The global arrays that a pass shows even without its events: those that it writes, or at pass 0 the host, and the
/// values that came with the keys.
std::vector<u32> tablesShownIn(const Playback& playback, u32 pass);

/// Fills in the outline's passes, the counts, and what the run can do.
void describePasses(Playback& playback);

} // namespace sortscope
