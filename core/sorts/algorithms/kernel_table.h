#pragma once

#include "core/sorts/algorithms/registry.h"
#include "core/sorts/kernels/inspection.h"

// What a backend must compile. Each calls visit.template operator()<Kernel>().

namespace sortscope {

/// A list may hold other lists.
template <class Visitor, class... Entries>
void forEachKernelOf(KernelList<Entries...> /*list*/, Visitor visit) {
    const auto visitEntry = [&]<class Entry>() {
        if constexpr (requires { Entry::isList; })
            forEachKernelOf(Entry{}, visit);
        else
            visit.template operator()<Entry>();
    };
    (visitEntry.template operator()<Entries>(), ...);
}

/// The algorithms' kernels, which also run with the probe.
template <class Visitor>
void forEachSortKernel(Visitor visit) {
    forEachAlgorithm([&]<class Algorithm>(Algorithm) {
        forEachKernelOf(typename Algorithm::template Kernels<u32>{}, visit);
        forEachKernelOf(typename Algorithm::template Kernels<u64>{}, visit);
    });
}

template <class Visitor>
void forEachKernel(Visitor visit) {
    forEachSortKernel(visit);
    forEachKernelOf(InspectionKernels<u32>{}, visit);
    forEachKernelOf(InspectionKernels<u64>{}, visit);
}

} // namespace sortscope
