#pragma once

#include "core/files/output/file.h"
#include "core/files/output/numbered.h"
#include "core/model/run.h"

namespace sortscope {

enum class TraceFormat : u8 { Text, Json, Csv, Markdown, Npy };

/// The format for "txt", "json", "csv", "md" or "npy".
std::optional<TraceFormat> traceFormatFor(std::string_view extension);

/// The most elements whose steps can be traced: every block of a pass runs with the recording probe.
inline constexpr u32 maxStepTraceElements = 1U << 14;

/// What stands for an element.
enum class TraceCells : u8 { Keys, Origins, Labels };

struct TraceOptions {
    TraceFormat format = TraceFormat::Text;
    /// Clamped to the run.
    Range passes = {0, none};
    /// The array after each step of a pass, as well as after the pass.
    bool steps = false;
    /// JSON holds all three anyway.
    TraceCells cells = TraceCells::Keys;
    /// A lesson's times, which JSON gives beside the measured ones.
    const RecordedTimes* recorded = nullptr;
};

/// Streams the passes, one at a time. The caller commits the file. Throws InputError at once, with what to do instead,
/// for a trace that the format cannot hold or that would be absurd.
void writeTrace(Run& run, const TraceOptions& options, OutputFile& out, const Progress& progress = {});

/// Writes the trace to a file, or to one for each pass if the path isNumbered().
Series saveTrace(Run& run, const TraceOptions& options, const std::string& path, const Progress& progress = {});

/// The sorted keys, or their origins, one a line. A label follows after a tab, as a CSV field.
void writeResult(Run& run, bool origins, OutputFile& out, const Progress& progress = {});

} // namespace sortscope
