#include "core/recorded/keys/history.h"

#include <algorithm>
#include <map>

namespace sortscope {

ArrayHistory::ArrayHistory(const Capture& capture) {
    for (u32 pass = 0; pass <= capture.launches.size(); ++pass) {
        if (pass > 0)
            for (const Stretch& change : capture.launches[pass - 1].changes)
                add(change.array, {launchTime(pass), change.offset, change.bytes});
        for (const Transfer& transfer : transfersAfter(capture, pass))
            add(transfer.stretch.array, {hostTime(pass), transfer.stretch.offset, transfer.stretch.bytes,
                                         transfer.kind == Transfer::Kind::Fill});
    }
}

void ArrayHistory::add(u32 array, Write write) {
    writes_.resize(std::max<std::size_t>(writes_.size(), array + 1));
    if (!write.bytes.empty())
        writes_[array].push_back(write);
}

std::span<const ArrayHistory::Write> ArrayHistory::writes(u32 array, u32 after, u32 until) const {
    if (array >= writes_.size() || until <= after)
        return {};
    return {std::ranges::upper_bound(writes_[array], after, {}, &Write::time),
            std::ranges::upper_bound(writes_[array], until, {}, &Write::time)};
}

ArrayHistory::Content ArrayHistory::read(u32 array, Range bytes, u32 time) const {
    Content content{std::string(bytes.size(), '\0')};
    // From the latest write back, so that each byte is copied once. The begin of each gap is kept under its end.
    std::map<u32, u32> gaps = {{bytes.end, bytes.begin}};
    const std::span<const Write> earlier = writes(array, 0, time);
    for (auto write = earlier.rbegin(); write != earlier.rend() && !gaps.empty(); ++write) {
        const Range written = write->range();
        for (auto gap = gaps.upper_bound(written.begin); gap != gaps.end() && gap->second < written.end;) {
            const Range whole{gap->second, gap->first};
            const Range part{greater(whole.begin, written.begin), lesser(whole.end, written.end)};
            write->bytes.copy(content.bytes.data() + part.begin - bytes.begin, part.size(), part.begin - written.begin);
            if (write->isFill)
                content.filled.push_back({part.begin - bytes.begin, part.end - bytes.begin});
            gap = gaps.erase(gap);
            if (whole.begin < part.begin)
                gaps[part.begin] = whole.begin;
            if (part.end < whole.end)
                gaps[whole.end] = part.end;
        }
    }
    for (const auto& [end, begin] : gaps)
        content.unwritten.push_back({begin - bytes.begin, end - bytes.begin});
    return content;
}

std::span<const Transfer> transfersAfter(const Capture& capture, u32 pass) {
    return {std::ranges::lower_bound(capture.transfers, pass, {}, &Transfer::afterPass),
            std::ranges::upper_bound(capture.transfers, pass, {}, &Transfer::afterPass)};
}

std::span<const Access> accessesOf(const Capture& capture, u32 pass) {
    const Range range = capture.launches[pass - 1].accesses;
    return std::span(capture.accesses).subspan(range.begin, range.size());
}

} // namespace sortscope
