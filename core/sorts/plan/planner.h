#pragma once

#include "core/base/text.h"
#include "core/model/frame.h"
#include "core/model/tasks.h"
#include "core/sorts/kernels/comparator.h"
#include "core/sorts/kernels/scan.h"
#include "core/sorts/plan/backend_interface.h"
#include "core/sorts/plan/encoding.h"
#include "core/sorts/plan/ranges.h"
#include "core/sorts/plan/settings.h"

namespace sortscope {

class Program;

/// What an algorithm says about a launch, so that it can be shown.
struct Pass {
    PassShape shape = PassShape::Input;
    /// See PassInfo.
    std::string group;
    std::string detail;
    std::string purpose;
    /// Every global buffer that the kernel touches is in one of these two. The second has the tables in which blocks
    /// only look up their share of the work, and which are shown only in the steps that do so.
    std::vector<BufferId> uses;
    std::vector<BufferId> consults;
    /// The buffer that holds the array afterwards, and its chunks, where they change.
    std::optional<BufferId> array;
    std::optional<Chunking> chunks;
    /// Without it, the first few blocks are recorded whatever is in view.
    BlockFinder blocks;
    /// One thread may work through the whole array, so only its events in view are kept.
    bool serial = false;
    /// For a kernel that classifies keys.
    std::vector<std::string> bucketNames;
    std::function<u32(u32 origin)> digitOf;
};

/// A table as the host sees it. It is copied back when first read, which must be after the pass that writes it has
/// been launched.
class HostTable {
public:
    HostTable(Program& program, const Table& table) : program_(&program), table_(table) {}

    u32 operator()(u32 row, u32 column) const;
    /// For a table whose first two rows are the begin and the end of ranges.
    RangeList ranges() const;

private:
    Program* program_;
    Table table_;
};

/// An algorithm's host code talks to this as it would to the CUDA runtime: it allocates, launches and reads back.
/// The launches are kept, so that the timeline can run them again in any order.
class Planner {
public:
    Planner(Program& program, const RunSpec& spec, const Settings& settings);

    const RunSpec& spec() const { return spec_; }
    u32 n() const { return spec_.data->size(); }
    const Settings& settings() const { return settings_; }
    u32 setting(const std::string& name) const { return settings_.at(name); }
    /// The index that the next launch gets.
    u32 nextPass() const;

    /// The encoded keys, padded to `length`. It must be the first call.
    template <class Code>
    Items<Code> input(u32 length, Chunking chunks) {
        return typed<Item<Code>>(addInput(length, std::move(chunks)));
    }
    const Encoding& encoding() const;

    /// Buffers as long as the input.
    template <class Code>
    Items<Code> secondBuffer() {
        return typed<Item<Code>>(addArray("second buffer", Content::Elements, none));
    }
    Global<u32> indexBuffer() { return typed<u32>(addArray("indices", Content::Indices, none)); }
    /// Pairs that stand at no index of the array, such as samples. Any pass may write them.
    template <class Code>
    Items<Code> shortArray(std::string name, u32 length) {
        return typed<Item<Code>>(addArray(std::move(name), Content::Samples, length));
    }

    /// A table for the next launch to write, every cell of it.
    Table table(std::string name, std::vector<std::string> rowNames, std::string columnName, u32 columns);
    /// A table that the host fills, row by row.
    Table table(std::string name, std::vector<std::string> rowNames, std::string columnName,
                const std::vector<u32>& cells);
    /// A table for the next launch, with a row for each numbered bucket and a column for each block.
    Table bucketTable(std::string name, std::vector<std::string> bucketNames, u32 blocks);
    HostTable onHost(const Table& table) const { return {program_, table}; }
    WiredNetwork wire(const Network& network);

    template <class Kernel>
    void launch(const Kernel& kernel, LaunchShape shape, const Pass& pass) {
        add(Kernel::name, Launch::of(kernel, shape), pass);
    }

    /// Launches ScanRows, into new tables with the given names. `pass` needs only its words.
    ScannedTable scan(const Table& counts, std::string offsetsName, std::string totalsName, Pass pass);

    /// Adds a row to the task tree. Its `total` is filled in here.
    void queue(TaskQueue queue, RangeList tasks);

private:
    Table table(BufferInfo info);
    template <class T>
    static Global<T> typed(const Global<std::byte>& buffer) {
        return {reinterpret_cast<T*>(buffer.cells), buffer.length, buffer.id};
    }
    Global<std::byte> addInput(u32 length, Chunking chunks);
    /// A length of `none` is the input's.
    Global<std::byte> addArray(std::string name, Content content, u32 length);
    void add(const char* kernel, Launch launch, Pass pass);

    Program& program_;
    const RunSpec& spec_;
    const Settings& settings_;
    bool backwards_ = false;
};

/// A grid with at least this many threads, and at least one.
LaunchShape gridOf(u32 threads, u32 threadsPerBlock = 256);

/// The least power of two that is not below n, and 0 for 0.
inline u32 paddedLength(u32 n) {
    return n == 0 ? 0 : 1U << ceilLog2(n);
}

/// For kernels in which thread t owns 2^layers elements, the lowest two of them `stride` apart.
BlockFinder blocksOfButterflies(LaunchShape grid, u32 stride, u32 layers = 1);

} // namespace sortscope
