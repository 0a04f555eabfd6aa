#include "core/recorded/play/playback.h"

#include "core/base/text.h"
#include "core/model/kernel_source.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr std::size_t mostLanes = 4;

class ProgramSource final : public KernelSource {
public:
    explicit ProgramSource(std::shared_ptr<const ProgramReport> report) : report_(std::move(report)) {}

    SourceSpan find(const PassInfo& pass) const override {
        return pass.origin ? span(pass.origin->firstLine, pass.origin->lastLineNumber) : span({}, 0);
    }

    SourceSpan find(const Step& step) const override { return span(step.firstLine, step.lastLineNumber); }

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
};

/// The built-in sort that the kernels' names, or else the files', point to.
std::string nearestAlgorithm(const Capture& capture, Range passes) {
    static const std::vector<std::pair<QString, std::string>> patterns = {
        {"(odd.?even|batcher).*merge|batcher", "odd-even-merge"},
        {"bitonic", "bitonic"},
        {"odd.?even|even.?odd|bubble|transpos", "odd-even"},
        {"quick|partition", "quick"},
        {"merge.?path|co.?rank", "merge-path"},
        {"merge", "merge"},
        {"radix|digit|bit|count", "radix"}};
    QString kernels;
    for (u32 pass = passes.begin; pass < lesser(passes.end, passes.begin + 64); ++pass)
        kernels += QString::fromStdString(capture.launches[pass - 1].kernel + '\n');
    for (const QString& names : {kernels, QString::fromStdString(capture.report.files.front().name).section('/', -1)})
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
    for (const KeyRegion& region : regions)
        names.push_back(playback.nameOf(region.array) +
                        (region.firstCell > 0 ? fmt::format(" + {}", region.firstCell) : ""));
    for (u32 pass = playback.passes.begin; pass < playback.passes.end; ++pass)
        if (const auto [before, after] = playback.trail->stationOf(pass);
            before != after && names[before] == names[after])
            names[greater(before, after)] += '\'';
    return names;
}

/// Keys may pass through the padding of a tile that is longer than the array.
u32 drawnLength(const Playback& playback) {
    u32 length = playback.trail->length();
    for (u32 array = 0; array < playback.capture.arrays.size(); ++array)
        if (const u32 cells = playback.trail->keyCellsOf(array).size();
            playback.capture.arrays[array].space == ArraySpace::Shared && cells < 2 * playback.sort->n())
            length = greater(length, cells);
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
    playback.regionNames = nameRegions(playback);
    for (const std::string& name : playback.regionNames)
        if (outline.arrays.size() < mostLanes && std::ranges::find(outline.arrays, name) == outline.arrays.end())
            outline.arrays.push_back(name);
}

} // namespace

Playback::Playback(std::shared_ptr<const ProgramRecording> shared)
    : recording(std::move(shared)), capture(*recording->capture), passes(recording->passesOf(recording->shownSort)),
      outline(std::make_shared<Outline>()) {
    auto report = std::make_shared<ProgramReport>(recording->report);
    for (Finding& finding : report->findings)
        finding.pass = finding.pass + 1 >= passes.begin && finding.pass < passes.end &&
                               (finding.pass >= passes.begin || finding.launch == none)
                           ? finding.pass + 1 - passes.begin
                           : none;
    outline->program = report;
    outline->source = std::make_shared<ProgramSource>(report);
    outline->title = QString::fromStdString(report->files.front().name).section('/', -1).toStdString();
    outline->spec.algorithm = nearestAlgorithm(capture, passes);
    outline->spec.data =
        std::make_shared<const Dataset>(Dataset{.keys = emptyKeys(KeyType::Int32), .name = "no keys found"});
    if (recording->shownSort != none) {
        sort = recording->sorts[recording->shownSort];
        sort->passes = passes;
        addKeys(*this);
    }
    describePasses(*this);
}

} // namespace sortscope
