#pragma once

#include "core/model/run.h"
#include "core/sorts/plan/algorithm.h"

namespace sortscope {

/// One of the built-in sorts on a backend. It launches kernels for whatever it is asked, and times a pass whenever that
/// first runs.
class BuiltInRun final : public Run {
public:
    /// `memoryBudget` bounds the checkpoints; 0 suits a caller that only goes forwards. Throws InputError for a spec
    /// that cannot run. A recursive sort runs once here, since its passes depend on the data.
    BuiltInRun(const RunSpec& spec, std::shared_ptr<Backend> backend, u64 memoryBudget = defaultMemoryBudget,
               const Progress& progress = {});
    /// For an algorithm that the catalog need not list.
    BuiltInRun(const Algorithm& algorithm, const RunSpec& spec, std::shared_ptr<Backend> backend, u64 memoryBudget,
               const Progress& progress);
    BuiltInRun(BuiltInRun&&) noexcept;
    BuiltInRun& operator=(BuiltInRun&&) noexcept;
    ~BuiltInRun() override;

    const std::shared_ptr<const Outline>& outline() const override;
    Row row(u32 pass, const Viewport& viewport = Viewport::everything(), const Progress& progress = {}) override;
    Frame frame(u32 pass, const Viewport& viewport, Logging logging = Logging::InView,
                const Progress& progress = {}) override;
    u32 locate(u32 pass, u32 origin, const Progress& progress = {}) override;
    const std::vector<PassMetrics>& metrics() const override;
    std::vector<Event> comparators(u32 pass, const Progress& progress = {}) override;
    TaskTree tasks(const Viewport& viewport) override;
    void measure(u32 lastPass = none, const Progress& progress = {}) override;
    void measurePass(u32 pass, const Progress& progress = {}) override;
    void setMemoryBudget(u64 memoryBudget) override;

    /// The order-preserving codes that the kernels hold after a pass.
    std::vector<u64> codes(u32 pass, const Progress& progress = {});

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

RunOpener builtInRun(const RunSpec& spec);

} // namespace sortscope
