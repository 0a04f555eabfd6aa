#pragma once

#include "core/algorithms/registry.h"
#include "core/kernels/inspection.h"

namespace sortscope {

/// Calls visit.template operator()<Kernel, Probed>() for all that a backend must compile for one code width. Probed
/// says whether the kernel also runs with the probe.
template <class Code, class Visitor>
void forEachKernel(Visitor visit) {
    const auto visitAll = [&]<bool Probed, class... Kernels>(std::bool_constant<Probed>, KernelList<Kernels...>) {
        (visit.template operator()<Kernels, Probed>(), ...);
    };
    forEachAlgorithm(
        [&]<class Algorithm>(Algorithm) { visitAll(std::true_type{}, typename Algorithm::template Kernels<Code>{}); });
    visitAll(std::false_type{}, InspectionKernels<Code>{});
}

} // namespace sortscope
