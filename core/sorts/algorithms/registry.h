#pragma once

#include "core/sorts/algorithms/bitonic.h"
#include "core/sorts/algorithms/bitonic_argsort.h"
#include "core/sorts/algorithms/bitonic_tiled.h"
#include "core/sorts/algorithms/merge.h"
#include "core/sorts/algorithms/merge_path.h"
#include "core/sorts/algorithms/merge_topdown.h"
#include "core/sorts/algorithms/network.h"
#include "core/sorts/algorithms/odd_even.h"
#include "core/sorts/algorithms/odd_even_merge.h"
#include "core/sorts/algorithms/quick.h"
#include "core/sorts/algorithms/quick3.h"
#include "core/sorts/algorithms/radix.h"
#include "core/sorts/algorithms/radix_msd.h"
#include "core/sorts/algorithms/sample.h"

namespace sortscope {

/// The registry. It drives the menus, the command line, the help, the tests and what each backend compiles.
template <class Visitor>
void forEachAlgorithm(Visitor visit) {
    visit(BottomUpMerge{});
    visit(TopDownMerge{});
    visit(MergePath{});
    visit(Bitonic{});
    visit(BitonicArgsort{});
    visit(BitonicTiled{});
    visit(OddEven{});
    visit(OddEvenMerge{});
    visit(FixedNetwork{});
    visit(Quick{});
    visit(Quick3{});
    visit(Radix{});
    visit(RadixMsd{});
    visit(Sample{});
}

} // namespace sortscope
