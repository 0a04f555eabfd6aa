#pragma once

#include "core/check/observed.h"

namespace sortscope {

/// The thread that wrote an index in a pass.
struct Owner {
    u32 block = 0;
    u32 thread = 0;
    /// Its comparator, if the pass is one layer of them.
    std::optional<WirePair> comparator;
};

/// The same thread in a grid with blocks of `blockSize`. It stays as it is if that is 0, and in a kernel with shared
/// memory, where the blocks are part of the algorithm.
Owner inUsersGrid(Owner owner, const LaunchShape& launch, u32 blockSize);

/// Right answers, pass by pass: those of a run, or those of another valid way to write the same sort.
class Reference {
public:
    virtual ~Reference() = default;

    virtual const std::vector<PassInfo>& passes() const = 0;
    /// The origins, and the chunks if it has any.
    virtual Row row(u32 pass) = 0;
    /// Empty if no thread touches the index.
    virtual std::optional<Owner> owner(u32 pass, u32 index) = 0;
    /// The same sort under each of the other rules for equal keys. They must not outlive this one.
    virtual std::vector<std::unique_ptr<Reference>> otherTieRules() = 0;

    u32 lastPass() const { return static_cast<u32>(passes().size()) - 1; }

    /// How it departs from the run: a short name for scripts, and a phrase. Both are empty for the run itself.
    std::string convention;
    std::string description;
    /// It is one of many guesses, so some rows could match by chance.
    bool mustMatchWhole = false;
};

/// What references are made from. It must outlive them.
struct ReferenceContext {
    std::shared_ptr<Backend> backend;
    u64 memoryBudget = 0;
    const Observation& seen;
    const Progress& progress;
};

std::unique_ptr<Reference> referenceOf(std::shared_ptr<Run> run, const ReferenceContext& context);

/// Other valid ways to write the run's sort, in which the keys take other paths. Each is made only when it is called
/// for, and is null if it cannot run.
std::vector<std::function<std::unique_ptr<Reference>()>> otherConventions(const std::shared_ptr<const Outline>& outline,
                                                                          const ReferenceContext& context);

} // namespace sortscope
