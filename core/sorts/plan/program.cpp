#include "core/sorts/plan/program.h"

#include <algorithm>

namespace sortscope {

Program::Program(const std::function<void(Program&)>& hostCode, std::shared_ptr<Backend> backend,
                 const Progress& progress)
    : backend_(std::move(backend)), planning_(&progress) {
    hostCode(*this);
    // The task tree reads a recursive sort's tables without a seek, so the last of them must be written too.
    if (position_ != none)
        runTo(std::ranges::max_element(buffers_, {}, &ProgramBuffer::writtenBy)->writtenBy);
    planning_ = nullptr;
}

void Program::rewind() {
    position_ = none;
    for (const ProgramBuffer& buffer : std::span(buffers_).subspan(1))
        if (buffer.isArray())
            clear(buffer);
    const ProgramBuffer& input = buffers_[inputBuffer];
    const u32 itemBytes = input.info.cellBytes;
    backend_->write(input.memory.data(), input.memory.size(), [&](void* bytes, u64 offset, u64 size) {
        encoding_->encode({static_cast<u32>(offset / itemBytes), static_cast<u32>((offset + size) / itemBytes)}, bytes);
    });
    position_ = 0;
}

void Program::advance() {
    const u32 next = position_ + 1;
    position_ = none;
    // The first time is kept, so that a pass shows the same figure however it is reached.
    if (metrics_[next].kernelMs)
        backend_->launch(passes_[next].launch);
    else
        metrics_[next].kernelMs = backend_->timeLaunch(passes_[next].launch);
    position_ = next;
}

void Program::runTo(u32 pass) {
    if (position_ == none)
        rewind();
    while (position_ < pass) {
        planning_->report(position_, 0);
        advance();
    }
}

const std::vector<u32>& Program::hostCopy(BufferId table) {
    ProgramBuffer& buffer = buffers_[table];
    if (!buffer.hostCopy.empty())
        return buffer.hostCopy;
    if (planning_) {
        runTo(buffer.writtenBy);
        passes_.back().readBack.push_back(table);
    }
    buffer.hostCopy = download(*backend_, buffer.memory.data<u32>(), buffer.memory.size() / sizeof(u32));
    return buffer.hostCopy;
}

BufferId Program::addArray(BufferInfo info) {
    Allocation memory(*backend_, u64{info.length} * info.cellBytes);
    buffers_.push_back({std::move(info), std::move(memory)});
    if (position_ != none)
        clear(buffers_.back());
    return static_cast<BufferId>(buffers_.size() - 1);
}

BufferId Program::addTable(BufferInfo info) {
    Allocation memory(*backend_, u64{info.length} * info.rows() * info.cellBytes);
    buffers_.push_back({std::move(info), std::move(memory), passCount()});
    clear(buffers_.back());
    return static_cast<BufferId>(buffers_.size() - 1);
}

void Program::fillTable(BufferId table, const std::vector<u32>& cells) {
    ProgramBuffer& buffer = buffers_[table];
    upload(*backend_, buffer.memory.data(), cells.data(), buffer.memory.size());
    buffer.writtenBy = 0;
    buffer.hostCopy = cells;
}

const void* Program::addConstant(const void* bytes, u64 size) {
    void* memory = constants_.emplace_back(*backend_, size).data();
    upload(*backend_, memory, bytes, size);
    return memory;
}

void Program::addPass(PlannedPass pass) {
    passes_.push_back(std::move(pass));
    metrics_.emplace_back();
}

void Program::clear(const ProgramBuffer& buffer) {
    // Every cell then reads as `none`.
    backend_->fill(buffer.memory.data(), 0xFF, buffer.memory.size());
}

} // namespace sortscope
