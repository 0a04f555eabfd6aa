#include "core/recorded/keys/inputs.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>

namespace sortscope {
namespace {

constexpr std::size_t mostArrivals = 64;
constexpr u32 widestStruct = 256;

struct UploadRun {
    Arrival arrival;
    SourceLine line;
};

/// Neighbouring copies before one launch are one.
std::vector<UploadRun> joinUploads(std::span<const Transfer> transfers) {
    std::vector<UploadRun> runs;
    for (const Transfer& copy : transfers) {
        if (copy.kind != Transfer::Kind::Upload)
            continue;
        const Range bytes{copy.stretch.offset, copy.stretch.offset + copy.bytes};
        const auto run = std::ranges::find_if(runs, [&](const UploadRun& each) {
            return each.arrival.array == copy.stretch.array && each.arrival.bytes.begin <= bytes.end &&
                   bytes.begin <= each.arrival.bytes.end;
        });
        if (run != runs.end())
            run->arrival.bytes = {lesser(run->arrival.bytes.begin, bytes.begin),
                                  greater(run->arrival.bytes.end, bytes.end)};
        else if (runs.size() < mostArrivals)
            runs.push_back({{copy.stretch.array, bytes, hostTime(copy.afterPass)}, copy.line});
    }
    return runs;
}

/// Whether an upload only goes on with earlier data: it changes a few cells, or sends back the same ones that the host
/// has fetched before they were sorted.
bool continues(const Capture& capture, const ArrayHistory& history, const Arrival& earlier, const Arrival& later,
               const Transfer* fetched) {
    if (later.bytes.size() != earlier.bytes.size())
        return later.array == earlier.array && 4 * later.bytes.size() <= earlier.bytes.size();
    if (fetched == nullptr || fetched->bytes != later.bytes.size() || hostTime(fetched->afterPass) <= earlier.time)
        return false;
    const CapturedArray& array = capture.arrays[earlier.array];
    const KeyField field = array.type ? KeyField{*array.type, array.cellBytes} : KeyField();
    const auto keysOf = [&](u32 number, u32 offset, u32 time) {
        return field.read(history.read(number, {offset, offset + fetched->bytes}, time).bytes);
    };
    const KeyBits first = keysOf(earlier.array, earlier.bytes.begin, earlier.time);
    const KeyBits sent = keysOf(later.array, later.bytes.begin, later.time);
    const KeyBits back = keysOf(fetched->stretch.array, fetched->stretch.offset, launchTime(fetched->afterPass));
    return sent == back || (sent != first && unorderedHash(sent) == unorderedHash(first) &&
                            !findDescents(field, back, false).empty() && !findDescents(field, back, true).empty());
}

} // namespace

bool lookLikeFloats(const KeyField& field, std::string_view cells) {
    const KeyBits keys = field.read(cells.substr(0, 256 * field.stride));
    const u32 exponentShift = field.bytes() == 4 ? 23 : 52;
    const u64 one = field.bytes() == 4 ? 127 : 1023;
    return std::ranges::any_of(keys, std::identity()) && std::ranges::all_of(keys, [&](u64 bits) {
               return bits == 0 || (bits >> exponentShift & (2 * one + 1)) - (one - 40) < 80;
           });
}

std::vector<Arrival> findArrivals(const Capture& capture, const ArrayHistory& history) {
    std::vector<u32> lastUses(capture.arrays.size());
    for (const Transfer& copy : capture.transfers)
        lastUses[copy.stretch.array] = hostTime(copy.afterPass);
    for (u32 array = 0; array < lastUses.size(); ++array)
        if (const std::span writes = history.writes(array); !writes.empty())
            lastUses[array] = greater(lastUses[array], writes.back().time);
    std::vector<UploadRun> found;
    std::size_t made = 0;
    // By their size.
    std::map<u32, const Transfer*> latestDownloads;
    for (u32 pass = 0; pass < capture.launches.size() + capture.launches.empty(); ++pass) {
        for (const Stretch& change :
             pass > 0 ? std::span(capture.launches[pass - 1].changes) : std::span<const Stretch>()) {
            const std::span earlier = history.writes(change.array, 0, launchTime(pass) - 1);
            if (std::ranges::all_of(earlier, &ArrayHistory::Write::isFill) && ++made <= mostArrivals / 4)
                found.push_back({{change.array,
                                  {change.offset, change.offset + static_cast<u32>(change.bytes.size())},
                                  launchTime(pass)}});
        }
        for (const Transfer& copy : transfersAfter(capture, pass))
            if (copy.kind == Transfer::Kind::Download)
                latestDownloads[copy.bytes] = &copy;
        for (const UploadRun& upload : joinUploads(transfersAfter(capture, pass))) {
            bool isNew = true;
            for (auto& [earlier, line] : found) {
                const bool overwrites =
                    earlier.array == upload.arrival.array && earlier.bytes.overlaps(upload.arrival.bytes);
                // The program goes on to another sort, in a new array.
                const Transfer* const fetched = latestDownloads[earlier.bytes.size()];
                const bool wasFetched = fetched != nullptr && hostTime(fetched->afterPass) > earlier.time;
                // One helper may make all of a program's uploads, so the line alone says little.
                const std::vector<std::string>& names = capture.report.arrayNames;
                const bool isAlike =
                    (line.isKnown() && line == upload.line && names[earlier.array] == names[upload.arrival.array]) ||
                    (wasFetched && earlier.bytes.size() == upload.arrival.bytes.size());
                const bool repeats = isAlike && lastUses[earlier.array] <= upload.arrival.time;
                if (earlier.replacedAt != none || earlier.time == upload.arrival.time || !(overwrites || repeats))
                    continue;
                if (continues(capture, history, earlier, upload.arrival, fetched))
                    isNew = false;
                else
                    earlier.replacedAt = upload.arrival.time;
            }
            if (isNew && found.size() < mostArrivals)
                found.push_back(upload);
        }
    }
    std::vector<Arrival> arrivals;
    std::ranges::transform(found, std::back_inserter(arrivals), &UploadRun::arrival);
    return arrivals;
}

std::vector<KeyField> possibleFields(const Capture& capture, const ArrayHistory& history, const Arrival& arrival,
                                     const KeyChoice& choice) {
    const CapturedArray& array = capture.arrays[arrival.array];
    if (choice.type) {
        KeyField field{*choice.type, array.cellBytes, choice.offset.value_or(0)};
        if (array.type && !choice.offset)
            field.stride = field.bytes();
        return u64{field.offset} + field.bytes() <= field.stride ? std::vector{field} : std::vector<KeyField>();
    }
    if (array.type)
        return {{*array.type, array.cellBytes}};
    std::vector<KeyField> fields;
    const u32 stride = array.cellBytes;
    if (stride > widestStruct)
        return fields;
    const std::string cells =
        history.read(arrival.array, {arrival.bytes.begin / stride * stride, arrival.bytes.end}, arrival.time).bytes;
    for (const auto& [integer, real] :
         {std::pair(KeyType::Int32, KeyType::Float32), std::pair(KeyType::Int64, KeyType::Float64)}) {
        const u32 bytes = KeyField{integer}.bytes();
        for (u32 offset = 0; offset + bytes <= lesser(stride, 32) && stride % bytes == 0; offset += bytes) {
            if (choice.offset.value_or(offset) != offset)
                continue;
            const bool isReal = lookLikeFloats({real, stride, offset}, cells);
            // The upper half of a double would pass for a float.
            fields.insert(isReal && bytes == 8 && !lookLikeFloats({KeyType::Float32, stride, offset}, cells)
                              ? fields.begin()
                              : fields.end(),
                          {isReal ? real : integer, stride, offset});
            if (!isReal)
                fields.push_back({static_cast<KeyType>(static_cast<u8>(integer) + 1), stride, offset});
        }
    }
    // A vector type may be no more than a way to load several keys at once.
    if (!fields.empty() && !choice.offset && fields.front().bytes() < stride)
        fields.push_back({fields.front().type, fields.front().bytes()});
    return fields;
}

std::vector<u64> countComparisons(const Capture& capture) {
    std::vector<u64> counts(capture.arrays.size());
    std::vector<u32> cameFrom(capture.arrays.size());
    std::iota(cameFrom.begin(), cameFrom.end(), 0);
    std::vector<u32> origins(capture.accesses.size(), none);
    for (std::size_t number = 0; number < (capture.launches.empty() ? 0 : capture.launches.back().accesses.end);
         ++number) {
        const Access& access = capture.accesses[number];
        const u32 origin = access.source == none ? none : origins[access.source];
        if (access.kind == AccessKind::Load)
            origins[number] = cameFrom[access.array];
        else if (access.kind == AccessKind::Shuffle)
            origins[number] = origin;
        else if (access.kind == AccessKind::Store && origin != none && counts[access.array] == 0 &&
                 cameFrom[access.array] == access.array)
            cameFrom[access.array] = origin;
        else if (access.kind == AccessKind::Compare && origin != none && origin == origins[access.offset])
            ++counts[origin];
    }
    return counts;
}

std::string codeOf(const Capture& capture) {
    std::string code;
    for (const SourceFile& file : capture.report.files) {
        code += std::filesystem::path(file.name).filename().string() + '\n';
        for (std::string_view rest = file.text; !rest.empty();) {
            const std::string_view end = rest.starts_with("//") ? "\n" : rest.starts_with("/*") ? "*/" : "";
            if (end.empty())
                code += rest.front();
            rest.remove_prefix(std::min(rest.size(), end.empty() ? 1 : rest.find(end)));
        }
    }
    return code;
}

} // namespace sortscope
