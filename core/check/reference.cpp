#include "core/check/reference.h"

#include "core/kernels/comparator.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

/// Trying other settings means a whole run for each, which is only quick at the sizes that people print.
constexpr u32 maxKeysForOtherSettings = 1U << 16;
/// No tile in shared memory is longer.
constexpr u32 longestTile = 1U << 13;
/// The block size of the networks that are only played here.
constexpr u32 layerThreads = 256;

/// Which comparators swap equal keys.
enum class TieRule : u8 { Never, Descending, Ascending, Always };

/// The comparators of a pass, as Comparator events.
using LayerSource = std::function<std::vector<Event>(u32 pass)>;

std::optional<Owner> comparatorOwner(const std::vector<Event>& layer, u32 index) {
    for (const Event& event : layer)
        if (event.index == index || event.other == index)
            return Owner{event.block, event.thread, WirePair{event.index, event.other}};
    return std::nullopt;
}

void addConvention(Reference& to, const Reference& base, const std::string& name, const std::string& description) {
    to.convention = base.convention.empty() ? name : base.convention + "+" + name;
    to.description = base.description.empty() ? description : base.description + ", and " + description;
}

/// A comparator network that no kernel here runs, played on the ranks of the keys.
class LayerReference final : public Reference {
public:
    LayerReference(std::vector<PassInfo> passes, LayerSource layers, const ReferenceContext& context,
                   TieRule ties = TieRule::Never)
        : passes_(std::move(passes)), layers_(std::move(layers)), context_(context), ties_(ties) {}

    const std::vector<PassInfo>& passes() const override { return passes_; }

    Row row(u32 pass) override {
        const std::vector<u32>& ranks = context_.seen.ranks;
        if (pass < pass_ || origins_.empty()) {
            origins_.resize(ranks.size());
            std::iota(origins_.begin(), origins_.end(), 0);
            pass_ = 0;
        }
        while (pass_ < pass) {
            context_.progress.report(pass_, lastPass());
            for (const Event& pair : layers_(++pass_)) {
                u32& first = origins_[pair.index];
                u32& last = origins_[pair.other];
                const TieRule direction = pair.index < pair.other ? TieRule::Ascending : TieRule::Descending;
                const bool swapsTies = ties_ == TieRule::Always || ties_ == direction;
                if (ranks[first] + (swapsTies ? 1 : 0) > ranks[last])
                    std::swap(first, last);
            }
        }
        return {.range = {0, static_cast<u32>(origins_.size())}, .values = origins_};
    }

    std::optional<Owner> owner(u32 pass, u32 index) override {
        return pass == 0 ? std::nullopt : comparatorOwner(layers_(pass), index);
    }

    std::vector<std::unique_ptr<Reference>> otherTieRules() override {
        std::vector<std::unique_ptr<Reference>> others;
        for (const auto& [rule, which] : {std::pair(TieRule::Always, "comparators"),
                                          {TieRule::Descending, "descending comparators, as in NVIDIA's sample,"},
                                          {TieRule::Ascending, "ascending comparators"}}) {
            others.push_back(std::make_unique<LayerReference>(passes_, layers_, context_, rule));
            addConvention(*others.back(), *this, "ties", fmt::format("the other tie rule: {} swap equal keys", which));
        }
        return others;
    }

private:
    std::vector<PassInfo> passes_;
    LayerSource layers_;
    const ReferenceContext& context_;
    TieRule ties_;
    std::vector<u32> origins_;
    u32 pass_ = 0;
};

class RunReference final : public Reference {
public:
    RunReference(std::shared_ptr<Run> run, const ReferenceContext& context, bool rightWinsTies = false)
        : run_(std::move(run)), context_(context), rightWinsTies_(rightWinsTies) {}

    const std::vector<PassInfo>& passes() const override { return run_->outline()->passes; }

    Row row(u32 pass) override {
        context_.progress.report(pass, lastPass());
        while (rightWinsTies_ && passes()[pass].shape == PassShape::Split)
            --pass;
        Row row = run_->row(pass, Viewport::everything(), context_.progress);
        if (rightWinsTies_ && pass > 0)
            reverseTies(row);
        return row;
    }

    std::optional<Owner> owner(u32 pass, u32 index) override {
        if (passes()[pass].shape == PassShape::Layer)
            return comparatorOwner(run_->comparators(pass, context_.progress), index);
        // A block that scatters is recorded where it reads, not where it writes.
        const u32 origin = run_->row(pass, {.range = {index, index + 1}}, context_.progress).values[0];
        std::optional<Owner> reader;
        for (const u32 place : {index, run_->locate(pass - 1, origin, context_.progress)}) {
            const Frame frame = run_->frame(pass, {.range = {place, place + 1}}, Recording::InView, context_.progress);
            for (auto event = frame.events.rbegin(); event != frame.events.rend(); ++event) {
                const bool swaps = event->kind == EventKind::Swap || event->kind == EventKind::Comparator;
                if (event->buffer != frame.target || (event->index != index && !(swaps && event->other == index)))
                    continue;
                if (swaps || event->kind == EventKind::Store)
                    return Owner{event->block, event->thread, {}};
                reader = Owner{event->block, event->thread, {}};
            }
        }
        return reader;
    }

    std::vector<std::unique_ptr<Reference>> otherTieRules() override {
        const AlgorithmInfo& algorithm = *run_->outline()->algorithm;
        if (algorithm.isNetwork) {
            LayerReference same(
                passes(), [this](u32 pass) { return run_->comparators(pass, context_.progress); }, context_);
            same.convention = convention;
            same.description = description;
            return same.otherTieRules();
        }
        std::vector<std::unique_ptr<Reference>> others;
        if (algorithm.stable && passes().back().shape == PassShape::Merge) {
            others.push_back(std::make_unique<RunReference>(run_, context_, true));
            addConvention(*others.back(), *this, "ties",
                          "the other tie rule: a merge takes the right run on a tie, which sorts but is not stable");
        }
        return others;
    }

private:
    /// Where every merge lets the right run win, equal keys stand in each run in the reverse of their first order.
    void reverseTies(Row& row) const {
        const std::vector<u32>& ranks = context_.seen.ranks;
        for (const Chunk& chunk : row.chunks) {
            const auto end = row.values.begin() + chunk.range.end;
            for (auto tie = row.values.begin() + chunk.range.begin; tie != end;) {
                const auto next = std::find_if(tie, end, [&](u32 origin) { return ranks[origin] != ranks[*tie]; });
                std::reverse(tie, next);
                tie = next;
            }
        }
    }

    std::shared_ptr<Run> run_;
    const ReferenceContext& context_;
    bool rightWinsTies_;
};

std::unique_ptr<Reference> named(std::unique_ptr<Reference> reference, std::string name, std::string description) {
    reference->convention = std::move(name);
    reference->description = std::move(description);
    return reference;
}

PassInfo layerPass(std::string group, std::string detail) {
    return {.shape = PassShape::Layer,
            .group = std::move(group),
            .detail = std::move(detail),
            .launch = {.threads = layerThreads}};
}

/// Gives comparator t to thread t.
LayerSource onePairPerThread(const Outline& outline, std::function<WirePair(u32 pass, u32 t)> pairOf) {
    return [length = outline.length, pairOf = std::move(pairOf)](u32 pass) {
        std::vector<Event> layer;
        layer.reserve(length / 2);
        for (u32 t = 0; t < length / 2; ++t)
            if (const WirePair pair = pairOf(pass, t); greater(pair.first, pair.last) < length)
                layer.push_back({.block = t / layerThreads,
                                 .thread = static_cast<u16>(t % layerThreads),
                                 .kind = EventKind::Comparator,
                                 .index = pair.first,
                                 .other = pair.last});
        return layer;
    };
}

/// The bitonic network, a layer to a pass. With `flip` every comparator ascends, and the first layer of each size
/// compares mirror images. Otherwise the arrows of the sizes up to `reversedUpTo` are opposite to the textbook's.
std::unique_ptr<Reference> bitonicVariant(const Outline& outline, u32 longest, bool flip, u32 reversedUpTo,
                                          const ReferenceContext& context) {
    std::vector<PassInfo> passes = {outline.passes.front()};
    std::vector<std::pair<u32, u32>> layers = {{0, 0}};
    for (u32 size = 2; size <= longest; size *= 2) {
        for (u32 stride = size / 2; stride > 0; stride /= 2) {
            passes.push_back(layerPass(fmt::format("size {}", size), fmt::format("stride {}", stride)));
            layers.emplace_back(size, stride);
        }
    }
    const auto pairOf = [=](u32 pass, u32 t) {
        const auto [size, stride] = layers[pass];
        const u32 low = lowerWire(t, stride);
        if (flip)
            return WirePair{low, low ^ (2 * stride == size ? size - 1 : stride)};
        const bool ascends = size == longest || ((low & size) == 0) != (size <= reversedUpTo);
        return ascends ? WirePair{low, low + stride} : WirePair{low + stride, low};
    };
    return std::make_unique<LayerReference>(passes, onePairPerThread(outline, pairOf), context);
}

using ReferenceMakers = std::vector<std::function<std::unique_ptr<Reference>()>>;

void addBitonicConventions(const std::shared_ptr<const Outline>& outline, const ReferenceContext& context,
                           ReferenceMakers& makers) {
    const auto segment = outline->settings.find("segment");
    const u32 longest = segment == outline->settings.end() || segment->second == 0
                            ? outline->length
                            : lesser(segment->second, outline->length);
    const auto add = [&](bool flip, u32 reversedUpTo, const char* name, const std::string& description) {
        makers.emplace_back([=, &context] {
            return named(bitonicVariant(*outline, longest, flip, reversedUpTo, context), name, description);
        });
    };
    add(true, 0, "flip",
        "\"flip\" bitonic, in which every comparator ascends and each size starts by comparing mirror images");
    if (outline->settings.contains("tile"))
        add(false, 0, "textbook-arrows", "the textbook's arrows, layer by layer, with even runs ascending");
    for (u32 tile = lesser(longest / 2, longestTile); tile >= 2; tile /= 2)
        add(false, tile, "nvidia-arrows",
            fmt::format("NVIDIA's arrows, layer by layer, with even runs descending up to size {}", tile));
}

void addOtherRun(RunSpec spec, const char* name, const std::string& description, const ReferenceContext& context,
                 ReferenceMakers& makers) {
    makers.emplace_back([=, spec = std::move(spec), &context]() -> std::unique_ptr<Reference> {
        try {
            auto run = std::make_shared<Run>(spec, context.backend, context.memoryBudget, context.progress);
            if (run->outline()->length != context.seen.ranks.size())
                return nullptr;
            auto reference = named(referenceOf(std::move(run), context), name, description);
            reference->mustMatchWhole = !spec.settings.empty();
            return reference;
        } catch (const InputError&) {
            return nullptr;
        }
    });
}

/// Settings that the user left on `auto` may well be others in their program.
void addOtherSettings(const Outline& outline, const ReferenceContext& context, ReferenceMakers& makers) {
    for (const SettingInfo& setting : outline.algorithm->settings) {
        // Other segments would make it another task, not another way to do this one.
        if (outline.spec.settings.contains(setting.name) || setting.name == "segment")
            continue;
        for (const u32 value : setting.suggestions) {
            RunSpec spec = outline.spec;
            spec.settings[setting.name] = value;
            if (value != outline.settings.at(setting.name))
                addOtherRun(spec, "settings", fmt::format("the setting {}={}", setting.name, value), context, makers);
        }
    }
}

} // namespace

Owner inUsersGrid(Owner owner, const LaunchShape& launch, u32 blockSize) {
    if (blockSize == 0 || launch.sharedBytes > 0)
        return owner;
    const u32 t = owner.block * launch.threads + owner.thread;
    return {t / blockSize, t % blockSize, owner.comparator};
}

std::unique_ptr<Reference> referenceOf(std::shared_ptr<Run> run, const ReferenceContext& context) {
    return std::make_unique<RunReference>(std::move(run), context);
}

ReferenceMakers otherConventions(const std::shared_ptr<const Outline>& outline, const ReferenceContext& context) {
    ReferenceMakers makers;
    const std::string& name = outline->algorithm->name;
    if (outline->n <= maxKeysForOtherSettings)
        addOtherSettings(*outline, context, makers);
    if (name.starts_with("bitonic"))
        addBitonicConventions(outline, context, makers);
    if (name == "merge" || name == "merge-topdown") {
        RunSpec spec = outline->spec;
        spec.algorithm = name == "merge" ? "merge-topdown" : "merge";
        addOtherRun(spec, name == "merge" ? "top-down" : "bottom-up", fmt::format("the splits of {}", spec.algorithm),
                    context, makers);
    }
    if (name == "odd-even") {
        makers.emplace_back([outline, &context] {
            const auto pairOf = [](u32 pass, u32 t) { return neighbourPair(t, pass); };
            std::vector<PassInfo> passes = {outline->passes.front()};
            for (u32 pass = 1; pass <= outline->lastPass(); ++pass)
                passes.push_back(layerPass("", pass % 2 == 1 ? "odd pairs" : "even pairs"));
            return named(std::make_unique<LayerReference>(passes, onePairPerThread(*outline, pairOf), context),
                         "odd-first", "odd-even transposition that starts with the pairs (1,2), (3,4), ...");
        });
    }
    return makers;
}

} // namespace sortscope
