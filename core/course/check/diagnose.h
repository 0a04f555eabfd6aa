#pragma once

#include "core/course/check/check.h"
#include "core/course/check/fit.h"

namespace sortscope {

/// Says what is certainly wrong with a row, and puts it into words.
class Diagnosis {
public:
    Diagnosis(const Dump& dump, const Observation& seen, const Outline& outline)
        : dump_(dump), seen_(seen), outline_(outline) {}

    /// What no sort may do: lose a key, or part it from its value. Empty if the row does neither.
    std::optional<Fault> damage(u32 row) const;
    /// Of a row without damage.
    bool isSorted(u32 row) const;
    /// Whether equal neighbours stand in the order of the input, or all in the reverse of it.
    bool ordersTies(u32 row, bool reversed) const;

    /// By cell: the origin that belongs there by every candidate, or `none`. With no candidate, only the last row has
    /// any.
    Arrangement agreedRow(const WrongRow& wrong) const;
    Fault fault(const WrongRow& wrong, const Arrangement& agreed) const;
    std::string excerpt(const Fault& fault, const Arrangement& agreed) const;

private:
    std::string keyText(u32 rank) const;
    /// The value that the dump gives an element.
    std::string valueText(u32 origin) const;
    std::string printedValue(u32 row, u32 index) const;

    void locate(const WrongRow& wrong, const Arrangement& agreed, Fault& fault) const;
    void explainOrder(const Arrangement& agreed, Fault& fault) const;
    std::string hints(const WrongRow& wrong, const Fault& fault) const;

    const Dump& dump_;
    const Observation& seen_;
    const Outline& outline_;
};

} // namespace sortscope
