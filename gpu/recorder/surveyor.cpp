#include "gpu/recorder/surveyor.h"

#include <algorithm>

asm(".section .rodata\n.balign 8\nsortscopePageHashes: .incbin \"" SORTSCOPE_PAGE_HASHES "\"\n.previous");
extern "C" __attribute__((visibility("hidden"))) const char sortscopePageHashes[];

namespace sortscope::watched {
namespace {

constexpr std::size_t mostRemembered = 64;
constexpr u64 mostRememberedBytes = u64{1} << 29;
constexpr u64 mostHashes = mostWholeBytes / pageBytes;
constexpr u64 stagingBytes = u64{1} << 23;

/// The end of the mapping that holds an address, if this context may read it. Otherwise 0.
u64 mappedEnd(u64 address, CUdeviceptr* base = nullptr) {
    std::array attributes = {CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS};
    CUdeviceptr seenAs = 0;
    u64 access = 0;
    std::array<void*, 2> values = {&seenAs, &access};
    CUdeviceptr begin = 0;
    std::size_t bytes = 0;
    if (cuPointerGetAttributes(2, attributes.data(), values.data(), address) != CUDA_SUCCESS || seenAs != address ||
        access == 0 || cuMemGetAddressRange(&begin, &bytes, address) != CUDA_SUCCESS)
        return 0;
    if (base)
        *base = begin;
    return begin + bytes;
}

} // namespace

void check(CUresult result, const char* doing) {
    if (result == CUDA_SUCCESS)
        return;
    const char* text = "an unknown error";
    cuGetErrorString(result, &text);
    throw Failure{Stop::Failed, std::string(doing) + ": " + (text ? text : "an unknown error")};
}

std::optional<Surveyor::Window> Surveyor::windowAt(u64 address, bool mayBeOnHost) {
    std::array attributes = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                             CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
    u64 start = 0;
    u64 bytes = 0;
    u64 memory = 0;
    std::array<void*, 3> values = {&start, &bytes, &memory};
    CUdeviceptr base = 0;
    if (cuPointerGetAttributes(3, attributes.data(), values.data(), address) != CUDA_SUCCESS || bytes == 0 ||
        bytes >= mostAllocationBytes || (memory == CU_MEMORYTYPE_HOST && !mayBeOnHost) ||
        mappedEnd(address, &base) == 0 || base < start)
        return std::nullopt;
    const bool isPool = bytes > mostWholeBytes;
    const u64 begin = isPool ? address - (address - start) % pageBytes : base;
    const u64 limit = isPool ? std::min(begin + poolReach, start + bytes) : start + bytes;
    // An allocator may map its pool piece by piece.
    u64 end = address;
    for (u64 next = 0; end < limit && (next = mappedEnd(end)) > end;)
        end = next;
    if (end >= limit && limit < start + bytes)
        log_.header().hasCutPool = 1;
    const auto [entry, isNew] = allocations_.try_emplace({start, bytes});
    if (isNew)
        entry->second.record = {allocations_.size() - 1, start, bytes};
    return Window{&entry->second, begin, std::min(end, limit)};
}

void Surveyor::announce(const Allocation& allocation) {
    const AllocationRecord& own = allocation.record;
    for (auto entry = announced_.upper_bound(own.address);
         entry != announced_.end() && entry->second->record.address < own.address + own.bytes;
         entry = announced_.erase(entry))
        if (entry->second == &allocation)
            return;
    announced_[own.address + own.bytes] = &allocation;
    log_.add(RecordKind::Allocation, own);
}

void Surveyor::remember(u64 address) {
    std::erase(remembered_, address);
    if (remembered_.size() == mostRemembered)
        remembered_.erase(remembered_.begin());
    remembered_.push_back(address);
}

void Surveyor::aim(std::span<const u64> words) {
    windows_.clear();
    const auto isNew = [&](const Window& window) {
        return std::ranges::none_of(
            windows_, [&](const Window& other) { return other.begin <= window.begin && window.end <= other.end; });
    };
    for (const u64 word : words)
        if (const std::optional<Window> window = windowAt(word, true); window && isNew(*window))
            windows_.push_back(*window);
    u64 bytes = 0;
    for (auto address = remembered_.rbegin(); address != remembered_.rend(); ++address)
        if (const std::optional<Window> window = windowAt(*address, false);
            window && isNew(*window) && bytes + window->end - window->begin <= mostRememberedBytes) {
            bytes += window->end - window->begin;
            windows_.push_back(*window);
        }
    // One entry for each window, so that the many addresses of a pool do not crowd out the rest.
    remembered_.clear();
    for (auto window = windows_.rbegin(); window != windows_.rend(); ++window) {
        announce(*window->allocation);
        remember(window->begin);
    }
}

Surveyor::Tools& Surveyor::toolsOf(u32 contextNumber) {
    Tools& tools = tools_[contextNumber];
    if (tools.staging)
        return tools;
    CUmodule module = nullptr;
    check(cuModuleLoadData(&module, sortscopePageHashes), "cannot load the recorder's kernel");
    check(cuModuleGetFunction(&tools.hashPages, module, "hashPages"), "cannot load the recorder's kernel");
    check(cuStreamCreate(&tools.stream, CU_STREAM_NON_BLOCKING), "cannot make a stream");
    void* pinned = nullptr;
    check(cuMemHostAlloc(&pinned, mostHashes * sizeof(u64) + stagingBytes, CU_MEMHOSTALLOC_DEVICEMAP),
          "cannot pin host memory");
    tools.hashes = static_cast<u64*>(pinned);
    tools.staging = reinterpret_cast<char*>(tools.hashes + mostHashes);
    return tools;
}

void Surveyor::survey(u32 contextNumber) {
    constexpr u32 warpsInBlock = 8;
    const Tools& tools = toolsOf(contextNumber);
    for (std::span<const Window> rest = windows_; !rest.empty();) {
        std::size_t count = 0;
        for (u64 pages = 0; count < rest.size() && pages + rest[count].pages() <= mostHashes;
             pages += rest[count++].pages()) {
            u64 begin = rest[count].begin;
            u64 bytes = rest[count].end - begin;
            u64* hashes = tools.hashes + pages;
            std::array<void*, 3> arguments = {&begin, &bytes, &hashes};
            check(cuLaunchKernel(tools.hashPages, divideUp(static_cast<u32>(rest[count].pages()), warpsInBlock), 1, 1,
                                 32 * warpsInBlock, 1, 1, 0, tools.stream, arguments.data(), nullptr),
                  "cannot launch the recorder's kernel");
        }
        check(cuStreamSynchronize(tools.stream), "cannot read device memory");
        logChanges(tools, rest.first(count));
        rest = rest.subspan(count);
    }
}

void Surveyor::logChanges(const Tools& tools, std::span<const Window> windows) {
    const u64* fresh = tools.hashes;
    for (const Window& window : windows) {
        Allocation& allocation = *window.allocation;
        const u64 first = (window.begin - allocation.record.address) / pageBytes;
        allocation.hashes.resize(std::max<u64>(allocation.hashes.size(), first + window.pages()));
        u64* const known = &allocation.hashes[first];
        for (u64 page = 0; page < window.pages(); ++page) {
            const u64 start = page;
            for (; page < window.pages() && known[page] != fresh[page]; ++page)
                known[page] = fresh[page];
            const u64 end = std::min(page * pageBytes, window.end - window.begin);
            for (u64 offset = start * pageBytes; offset < end; offset += stagingBytes) {
                const u64 bytes = std::min(end - offset, stagingBytes);
                check(cuMemcpyAsync(reinterpret_cast<CUdeviceptr>(tools.staging), window.begin + offset, bytes,
                                    tools.stream),
                      "cannot read device memory");
                check(cuStreamSynchronize(tools.stream), "cannot read device memory");
                log_.add(RecordKind::Pages, PagesRecord{allocation.record.number, first + offset / pageBytes},
                         {tools.staging, bytes});
            }
        }
        fresh += window.pages();
    }
}

} // namespace sortscope::watched
