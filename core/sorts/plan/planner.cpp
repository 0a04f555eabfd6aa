#include "core/sorts/plan/planner.h"

#include "core/sorts/plan/program.h"

#include <algorithm>

namespace sortscope {

u32 HostTable::operator()(u32 row, u32 column) const {
    return program_->hostCopy(table_.id)[table_.at(row, column)];
}

RangeList HostTable::ranges() const {
    return {table_.length, [table = *this](u32 j) { return Range{table(0, j), table(1, j)}; }};
}

Planner::Planner(Program& program, const RunSpec& spec, const Settings& settings)
    : program_(program), spec_(spec), settings_(settings) {}

u32 Planner::nextPass() const {
    return program_.passCount();
}

const Encoding& Planner::encoding() const {
    return program_.encoding();
}

Global<std::byte> Planner::addInput(u32 length, Chunking chunks) {
    program_.setInput(Encoding(spec_.data, spec_.descending, length > n()));
    const BufferId id =
        program_.addArray({.name = "keys", .length = length, .cellBytes = 2 * codeBytes(spec_.data->type())});
    PlannedPass input;
    input.info.detail = "input";
    input.info.purpose = length == n() ? withNumbers("The input: {} key{s}", {n()})
                                       : withNumbers("The input: {} key{s}, padded to {}", {n(), length});
    input.uses = {id};
    input.chunks = std::make_shared<Chunking>(std::move(chunks));
    program_.addPass(std::move(input));
    return {program_.buffer(id).memory.data(), length, id};
}

Global<std::byte> Planner::addArray(std::string name, Content content, u32 length) {
    BufferInfo info = program_.buffer(Program::inputBuffer).info;
    info.name = std::move(name);
    info.content = content;
    info.length = length == none ? info.length : length;
    if (content == Content::Indices)
        info.cellBytes = sizeof(u32);
    const BufferId id = program_.addArray(info);
    return {program_.buffer(id).memory.data(), info.length, id};
}

Table Planner::table(BufferInfo info) {
    info.content = Content::Table;
    const u32 columns = info.length;
    const BufferId id = program_.addTable(std::move(info));
    return {{program_.buffer(id).memory.data<u32>(), columns, id}};
}

Table Planner::table(std::string name, std::vector<std::string> rowNames, std::string columnName, u32 columns) {
    return table({.name = std::move(name),
                  .length = columns,
                  .rowNames = std::move(rowNames),
                  .columnName = std::move(columnName)});
}

Table Planner::bucketTable(std::string name, std::vector<std::string> bucketNames, u32 blocks) {
    return table({.name = std::move(name),
                  .length = blocks,
                  .rowNames = std::move(bucketNames),
                  .rowKind = "bucket",
                  .columnName = "block"});
}

Table Planner::table(std::string name, std::vector<std::string> rowNames, std::string columnName,
                     const std::vector<u32>& cells) {
    const auto columns = static_cast<u32>(cells.size() / rowNames.size());
    const Table filled = table(std::move(name), std::move(rowNames), std::move(columnName), columns);
    program_.fillTable(filled.id, cells);
    return filled;
}

WiredNetwork Planner::wire(const Network& network) {
    std::size_t width = 1;
    for (const auto& layer : network.layers)
        width = std::max(width, layer.size());
    std::vector<WirePair> pairs;
    for (const auto& layer : network.layers) {
        pairs.insert(pairs.end(), layer.begin(), layer.end());
        pairs.insert(pairs.end(), width - layer.size(), {none, none});
    }
    return {static_cast<const WirePair*>(program_.addConstant(pairs.data(), pairs.size() * sizeof(WirePair))),
            network.wires, static_cast<u32>(network.layers.size()), static_cast<u32>(width)};
}

void Planner::add(const char* kernel, Launch launch, Pass pass) {
    const PlannedPass& previous = program_.pass(nextPass() - 1);
    const bool touchesArray =
        std::ranges::any_of(pass.uses, [&](BufferId id) { return program_.buffer(id).isArray(); });
    if (touchesArray && pass.shape != PassShape::Split) {
        launch.backwards = backwards_;
        backwards_ = !backwards_;
    }
    launch.isBrief = n() <= 1024;
    PlannedPass planned;
    planned.info = {pass.shape, std::move(pass.group), std::move(pass.detail),      std::move(pass.purpose),
                    kernel,     launch.shape,          std::move(pass.bucketNames), std::move(pass.digitOf)};
    planned.launch = std::move(launch);
    planned.uses = std::move(pass.uses);
    planned.consults = std::move(pass.consults);
    planned.array = pass.array.value_or(previous.array);
    planned.chunks = pass.chunks ? std::make_shared<Chunking>(std::move(*pass.chunks)) : previous.chunks;
    planned.blocks = std::move(pass.blocks);
    planned.serial = pass.serial;
    program_.addPass(std::move(planned));
}

ScannedTable Planner::scan(const Table& counts, std::string offsetsName, std::string totalsName, Pass pass) {
    const BufferInfo info = program_.buffer(counts.id).info;
    const auto withSameRows = [&](std::string name, u32 columns, std::string columnName) {
        return table({.name = std::move(name),
                      .length = columns,
                      .rowNames = info.rowNames,
                      .rowKind = info.rowKind,
                      .columnName = std::move(columnName)});
    };
    const ScannedTable result = {withSameRows(std::move(offsetsName), counts.length, info.columnName),
                                 withSameRows(std::move(totalsName), 1, "")};
    const u32 threads = counts.length <= lanesPerWarp
                            ? counts.length
                            : lesser(ScanRows::maxThreads, divideUp(counts.length, 2 * lanesPerWarp) * lanesPerWarp);
    pass.shape = PassShape::Scan;
    pass.uses = {counts.id, result.offsets.id, result.totals.id};
    launch(ScanRows{counts, result}, {info.rows(), threads, 0}, pass);
    return result;
}

void Planner::queue(TaskQueue queue, RangeList tasks) {
    queue.total = tasks.count;
    if (tasks.count > 0)
        program_.addQueue({std::move(queue), std::move(tasks)});
}

LaunchShape gridOf(u32 threads, u32 threadsPerBlock) {
    threads = greater(threads, 1);
    return {divideUp(threads, threadsPerBlock), lesser(threads, threadsPerBlock), 0};
}

BlockFinder blocksOfButterflies(LaunchShape grid, u32 stride, u32 layers) {
    return blocksOfThreads(grid.threads,
                           [=](u32 index) { return index / (stride << layers) * stride + index % stride; });
}

} // namespace sortscope
