#include "core/sorts/engine/listing.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/embedded_text.h"
#include "core/sorts/engine/listing_keys.h"
#include "core/sorts/engine/listing_text.h"
#include "core/sorts/engine/tuned_source.h"
#include "core/sorts/kernels/merging.h"
#include "core/sorts/plan/encoding.h"

#include <mutex>

namespace sortscope {
namespace {

Blanks blanksFor(const AlgorithmInfo& algorithm, const RunSpec& spec, const Settings& settings) {
    Blanks blanks = algorithm.listingBlanks ? algorithm.listingBlanks(spec, settings) : Blanks();
    for (const auto& [name, value] : settings)
        blanks.emplace(name, std::to_string(value));
    blanks.merge(orderBlanks(*spec.data, spec.descending));
    const u32 n = spec.data->size();
    const u32 share = codeBytes(spec.data->type()) == 4 ? longestShare<u32>(n) : longestShare<u64>(n);
    blanks.emplace("share", std::to_string(share));
    if (std::stoul(blanks["share"]) < n)
        blanks["long-merges"];
    return blanks;
}

class ListingSource final : public KernelSource {
public:
    ListingSource(const AlgorithmInfo& algorithm, RunSpec spec, Settings settings)
        : algorithm_(algorithm), spec_(std::move(spec)), settings_(std::move(settings)),
          file_(fileStemOf(algorithm.name).toStdString() + ".cu"), tuned_(tunedSource(algorithm.name)) {}

    SourceSpan find(const PassInfo& pass) const override {
        return {file_, listing().function(pass.kernel.empty() ? "sortKeys" : pass.kernel)};
    }

    SourceSpan find(const PassInfo& pass, const Step& step) const override {
        return {file_, listing().step(step.sourceTitle, find(pass).lines)};
    }

    std::string text(const std::string& /*file*/) const override { return listing().text(); }

    /// The tuned kernel's shared memory also holds origins, and the listing declares its own.
    std::string launchLine(const PassInfo& pass) const override {
        PassInfo plain = pass;
        plain.launch.sharedBytes = 0;
        return spec_.data->size() <= algorithm_.sameGridsUpTo ? plain.launchLine() : pass.kernel;
    }

    const KernelSource* tuned() const override { return tuned_.get(); }

private:
    const ListingText& listing() const {
        std::call_once(made_, [this] { listing_.emplace(file_, blanksFor(algorithm_, spec_, settings_)); });
        return *listing_;
    }

    AlgorithmInfo algorithm_;
    RunSpec spec_;
    Settings settings_;
    std::string file_;
    std::shared_ptr<const KernelSource> tuned_;
    mutable std::once_flag made_;
    mutable std::optional<ListingText> listing_;
};

} // namespace

std::string listingProgram(const RunSpec& spec) {
    const Algorithm& algorithm = findAlgorithm(spec.algorithm);
    const Settings settings = algorithm.resolveSettings(spec);
    if (spec.data->size() > maxListingKeys)
        throw InputError(withNumbers("a CUDA program holds its keys as source code, so it takes at most {} keys, and "
                                     "there are {}",
                                     {maxListingKeys, spec.data->size()}));
    Blanks blanks = blanksFor(algorithm, spec, settings);
    const ListingText listing(fileStemOf(algorithm.name).toStdString() + ".cu", blanks);
    blanks.merge(inputBlanks(*spec.data));
    return listing.text() + '\n' + ListingText("main.cuh", blanks).text();
}

std::shared_ptr<const KernelSource> listingSource(const AlgorithmInfo& algorithm, const RunSpec& spec,
                                                  const Settings& settings) {
    return std::make_shared<ListingSource>(algorithm, spec, settings);
}

} // namespace sortscope
