#include "core/recorded/play/playback.h"

#include "core/base/text.h"
#include "core/model/kernel_source.h"
#include "core/recorded/play/chunks.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace sortscope {
namespace {

constexpr std::size_t mostLanes = 4;

class ProgramSource final : public KernelSource {
public:
    ProgramSource(std::shared_ptr<const ProgramReport> report, SourceLine input)
        : report_(std::move(report)), input_(input) {}

    SourceSpan find(const PassInfo& pass) const override {
        return pass.origin ? span(pass.origin->firstLine, pass.origin->lastLineNumber) : span(input_, 0);
    }

    SourceSpan find(const PassInfo& /*pass*/, const Step& step) const override {
        return span(step.firstLine, step.lastLineNumber);
    }

    std::string text(const std::string& file) const override {
        const auto found = std::ranges::find(report_->files, file, &SourceFile::name);
        return found == report_->files.end() ? "" : found->text;
    }

private:
    SourceSpan span(SourceLine first, u32 lastNumber) const {
        if (!first.isKnown())
            return {report_->files.front().name, {}};
        return {report_->files[first.file].name, {first.number - 1, greater(first.number, lastNumber)}};
    }

    std::shared_ptr<const ProgramReport> report_;
    SourceLine input_;
};

/// The line that copies the input to the device, or else that of the first launch.
SourceLine inputLine(const Playback& playback) {
    SourceLine line =
        playback.passes.empty() ? SourceLine() : playback.capture.launches[playback.passes.begin - 1].launchLine;
    for (const Transfer& copy : transfersAfter(playback.capture, playback.passes.begin - 1))
        if (copy.kind == Transfer::Kind::Upload && copy.line.isKnown() &&
            (!playback.sort || copy.stretch.array == playback.sort->input.array))
            line = copy.line;
    return line;
}

/// The built-in sort that the kernels' names, or else the files', point to.
std::string nearestAlgorithm(const Capture& capture, Range passes) {
    static const std::vector<std::pair<QString, std::string>> patterns = {
        {"(odd.?even|batcher).*merge|batcher", "odd-even-merge"},
        {"bitonic", "bitonic"},
        {"odd.?even|even.?odd|bubble|transpos", "odd-even"},
        {"merge.?path|co.?rank|MergeSortPartition", "merge-path"},
        {"quick|partition", "quick"},
        {"merge", "merge"},
        {"radix|digit|bit|count", "radix"}};
    QString kernels;
    for (u32 pass = passes.begin; pass < lesser(passes.end, passes.begin + 64); ++pass)
        kernels += QString::fromStdString(capture.launches[pass - 1].kernel + '\n');
    for (const QString& names : {kernels, QString::fromStdString(titleOf(capture))})
        for (const auto& [pattern, algorithm] : patterns)
            if (names.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption)))
                return algorithm;
    return RunSpec().algorithm;
}

KeyScale scaleOf(const CapturedSort& sort, const Dataset& data) {
    KeyScale scale;
    std::visit(
        [&](const auto& keys) {
            for (u32 origin = 0; origin < sort.n(); ++origin) {
                if (!std::isfinite(static_cast<double>(keys[origin])))
                    continue;
                if (scale.leastOrigin == none || keys[origin] < keys[scale.leastOrigin])
                    scale.least = static_cast<double>(keys[scale.leastOrigin = origin]);
                if (scale.greatestOrigin == none || keys[origin] > keys[scale.greatestOrigin])
                    scale.greatest = static_cast<double>(keys[scale.greatestOrigin = origin]);
            }
        },
        data.keys);
    return scale;
}

/// Two arrays with one name share a lane, unless a launch uses both.
std::vector<std::string> nameRegions(const Playback& playback) {
    const std::vector<KeyRegion>& regions = playback.trail->regions();
    std::vector<std::string> names;
    names.reserve(regions.size());
    for (const KeyRegion& region : regions)
        names.push_back(playback.nameOf(region.array) +
                        (region.firstCell > 0 ? fmt::format(" + {}", region.firstCell) : ""));
    for (u32 pass = playback.passes.begin; pass < playback.passes.end; ++pass)
        if (const auto [before, after] = playback.trail->stationOf(pass);
            before != after && names[before] == names[after])
            names[greater(before, after)] += '\'';
    return names;
}

/// Keys may pass through the padding of the last tile, which then reaches beyond the array.
u32 drawnLength(const Playback& playback) {
    const KeyTrail& trail = *playback.trail;
    const u32 n = playback.sort->n();
    u32 length = trail.length();
    for (u32 pass = playback.passes.begin; pass < playback.passes.end; ++pass) {
        for (const Access& access : accessesOf(playback.capture, pass)) {
            const Range tile = access.kind == AccessKind::Store ? trail.tileOf(access.array) : Range();
            const u32 whole = tile.empty() ? 0 : divideUp(n, tile.size()) * tile.size();
            if (whole <= length || whole > greater(2 * n, 32))
                continue;
            if (const KeyField::Hit hit = trail.fieldOf(access.array).hitBy(access);
                tile.contains(hit.cell) && trail.isBeyondKeys(access.array, hit.bits))
                length = whole;
        }
    }
    return length;
}

void addKeys(Playback& playback) {
    Outline& outline = *playback.outline;
    const CapturedSort& sort = *playback.sort;
    const ArrayHistory& history = playback.recording->history;
    playback.trail.emplace(playback.capture, history, sort);
    outline.spec.data = std::make_shared<const Dataset>(
        Dataset{.keys = sort.field.typed(sort.keys),
                .name = withNumbers("{} key{s} in ", {sort.n()}) + playback.nameOf(sort.input.array)});
    outline.spec.descending = sort.descending;
    outline.n = sort.n();
    outline.length = drawnLength(playback);
    outline.scale = scaleOf(sort, outline.data());
    playback.namer.emplace(playback.capture, history, sort, *playback.trail, outline);
    playback.deeds = findDeeds(playback.capture, *playback.namer, *playback.trail, playback.passes);
    outline.can.tellTiesApart = playback.namer->isCertain();
    playback.tasks = launchTree(playback);
    outline.can.showTasks = !playback.tasks.tasks.empty();
    playback.regionNames = nameRegions(playback);
    for (const std::string& name : playback.regionNames)
        if (outline.arrays.size() < mostLanes && std::ranges::find(outline.arrays, name) == outline.arrays.end())
            outline.arrays.push_back(name);
}

} // namespace

Playback::Playback(std::shared_ptr<const ProgramRecording> shared)
    : recording(std::move(shared)), capture(*recording->capture), wordBytes(capture.arrays.size(), 4),
      passes(recording->passesOf(recording->shownSort)), outline(std::make_shared<Outline>()) {
    for (const Access& access : capture.accesses)
        if (access.touchesMemory())
            wordBytes[access.array] = std::min(wordBytes[access.array], std::bit_floor(access.bytes));
    auto report = std::make_shared<ProgramReport>(recording->report);
    for (Finding& finding : report->findings)
        finding.pass = finding.pass + 1 >= passes.begin && finding.pass < passes.end &&
                               (finding.pass >= passes.begin || finding.launch == none)
                           ? finding.pass + 1 - passes.begin
                           : none;
    outline->program = report;
    outline->title = titleOf(capture);
    if (!capture.device.empty())
        outline->backend = {BackendKind::Cuda, capture.device};
    outline->spec.algorithm = nearestAlgorithm(capture, passes);
    outline->spec.data =
        std::make_shared<const Dataset>(Dataset{.keys = emptyKeys(KeyType::Int32), .name = "no keys found"});
    if (recording->shownSort != none) {
        sort = recording->sorts[recording->shownSort];
        sort->passes = passes;
        addKeys(*this);
    }
    if (!report->files.empty())
        outline->source = std::make_shared<ProgramSource>(report, inputLine(*this));
    describePasses(*this);
}

KeyField Playback::wordOf(u32 array) const {
    const CapturedArray& captured = capture.arrays[array];
    if (captured.type)
        return {*captured.type, captured.cellBytes};
    const u32 bytes = std::gcd(wordBytes[array], captured.cellBytes);
    return {bytes == 4 ? KeyType::Int32 : bytes == 2 ? KeyType::Int16 : KeyType::Int8, captured.cellBytes};
}

} // namespace sortscope
