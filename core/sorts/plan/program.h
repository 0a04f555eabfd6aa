#pragma once

#include "core/base/progress.h"
#include "core/model/frame.h"
#include "core/model/metrics.h"
#include "core/model/tasks.h"
#include "core/sorts/plan/allocation.h"
#include "core/sorts/plan/encoding.h"
#include "core/sorts/plan/ranges.h"

namespace sortscope {

struct PlannedPass {
    PassInfo info;
    Launch launch;
    std::vector<BufferId> uses;
    std::vector<BufferId> consults;
    BufferId array = 0;
    std::shared_ptr<const Chunking> chunks;
    BlockFinder blocks;
    bool serial = false;
    /// The tables that the host had to read after this pass, to plan the next.
    std::vector<BufferId> readBack;
};

/// An array changes from pass to pass, so checkpoints hold it. A table is written once, so they need not.
struct ProgramBuffer {
    BufferInfo info;
    Allocation memory;
    /// For a table: the pass that writes it, or 0 if the host did.
    u32 writtenBy = 0;
    std::vector<u32> hostCopy;

    bool isArray() const { return info.content != Content::Table; }
};

struct PlannedQueue {
    TaskQueue queue;
    RangeList tasks;
};

/// The buffers and launches of one run on one backend, and the pass that those buffers stand at.
class Program {
public:
    static constexpr BufferId inputBuffer = 0;

    /// Runs an algorithm's host code, and with it the passes whose results that code depends on.
    Program(const std::function<void(Program&)>& hostCode, std::shared_ptr<Backend> backend, const Progress& progress);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    Backend& backend() const { return *backend_; }
    const Encoding& encoding() const { return *encoding_; }
    const std::vector<ProgramBuffer>& buffers() const { return buffers_; }
    const ProgramBuffer& buffer(BufferId id) const { return buffers_[id]; }
    u32 passCount() const { return static_cast<u32>(passes_.size()); }
    const PlannedPass& pass(u32 index) const { return passes_[index]; }
    const std::vector<PlannedQueue>& queues() const { return queues_; }
    std::vector<PassMetrics>& metrics() { return metrics_; }

    /// The pass that the arrays stand after, or `none` if they hold nothing of use.
    u32 position() const { return position_; }
    void setPosition(u32 pass) { position_ = pass; }
    /// Loads the input.
    void rewind();
    /// Launches the next pass.
    void advance();

    /// A table whose pass has run.
    const std::vector<u32>& hostCopy(BufferId table);

    // For the Planner.
    void setInput(Encoding encoding) { encoding_ = std::move(encoding); }
    BufferId addArray(BufferInfo info);
    BufferId addTable(BufferInfo info);
    void fillTable(BufferId table, const std::vector<u32>& cells);
    const void* addConstant(const void* bytes, u64 size);
    void addPass(PlannedPass pass);
    void addQueue(PlannedQueue queue) { queues_.push_back(std::move(queue)); }

private:
    void runTo(u32 pass);
    void clear(const ProgramBuffer& buffer);

    std::shared_ptr<Backend> backend_;
    std::optional<Encoding> encoding_;
    std::vector<ProgramBuffer> buffers_;
    std::vector<Allocation> constants_;
    std::vector<PlannedPass> passes_;
    std::vector<PlannedQueue> queues_;
    std::vector<PassMetrics> metrics_;
    u32 position_ = none;
    /// Set while the algorithm's host code runs.
    const Progress* planning_ = nullptr;
};

} // namespace sortscope
