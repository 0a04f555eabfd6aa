#pragma once

#include "core/files/output/pieces.h"
#include "core/files/output/trace.h"

namespace sortscope {

/// The array after a pass or after one of its steps.
struct TraceRow {
    u32 pass = 0;
    /// Counted from 1. A pass's steps come before its own row.
    std::optional<u32> step;
    std::string label;
    /// Elements: see Outline.
    std::vector<u32> origins;
    /// Where each chunk starts. Steps have none.
    std::vector<u32> chunks;
    /// With indices into the array. Absent where there are too many to list.
    std::optional<std::vector<Event>> comparators;
    /// All but the array itself.
    std::vector<BufferState> buffers;
    PassMetrics metrics;
    /// For a step: the frame that has its events.
    const Frame* frame = nullptr;
};

/// One format. A row has chunks and comparators only for text and JSON, and buffers only for JSON and where there are
/// no keys.
class TraceWriter {
public:
    TraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file)
        : outline_(outline), options_(options), out_(file) {}
    virtual ~TraceWriter() = default;

    virtual void begin() {}
    virtual void add(const TraceRow& row) = 0;
    virtual void end() {}

protected:
    const Outline& outline_;
    const TraceOptions& options_;
    PieceWriter out_;
};

/// Stands for the origin of a value that is no key.
inline constexpr std::string_view foreignMark = "x";

/// That of a key, or of the key that it is a copy of. `none` for any other element.
u32 originOf(const Outline& outline, u32 element);

void appendNumber(u64 number, std::string& text);
/// Gather the keys first: fetching them all before formatting lets the cache misses overlap.
void appendKey(const Dataset& data, u32 origin, std::string& text);

std::unique_ptr<TraceWriter> textTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file);
std::unique_ptr<TraceWriter> jsonTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file);
/// CSV, Markdown or NumPy.
std::unique_ptr<TraceWriter> tableTraceWriter(const Outline& outline, const TraceOptions& options, OutputFile& file);
/// Text, CSV or Markdown, for a program in which no keys were found.
std::unique_ptr<TraceWriter> tablesAloneWriter(const Outline& outline, const TraceOptions& options, OutputFile& file);

} // namespace sortscope
