#pragma once

#include "core/check/align.h"
#include "core/check/check.h"

namespace sortscope {

/// Says how a row differs from the one that was expected, and puts both into words.
class Diagnosis {
public:
    Diagnosis(const Dump& dump, const Observation& seen, const Outline& outline, const RowMatcher& matcher)
        : dump_(dump), seen_(seen), outline_(outline), matcher_(matcher) {}

    /// The row must differ from `expected`, which is what the reference has after `pass`.
    Fault fault(Reference& reference, u32 row, u32 pass, const Row& expected) const;

    ExcerptRow excerpt(const Reference& reference, u32 row, u32 pass, const std::vector<u32>& expected,
                       Range indices) const;

private:
    std::string keyText(u32 rank) const;
    /// The value that the dump gives an element.
    std::string valueText(u32 origin) const;
    std::string printedValue(u32 row, const ObservedRow& actual, u32 index) const;

    bool explainLoss(const ObservedRow& actual, const Row& expected, Fault& fault) const;
    bool explainValues(const ObservedRow& actual, const Row& expected, Fault& fault) const;
    bool explainDirection(const ObservedRow& actual, const Row& expected, Fault& fault) const;
    void explainPlace(const ObservedRow& actual, const Row& expected, Fault& fault) const;

    const Dump& dump_;
    const Observation& seen_;
    const Outline& outline_;
    const RowMatcher& matcher_;
};

} // namespace sortscope
