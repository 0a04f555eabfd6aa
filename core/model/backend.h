#pragma once

#include <memory>
#include <string>

namespace sortscope {

enum class BackendKind { Cpu, Cuda };

struct BackendInfo {
    BackendKind kind = BackendKind::Cpu;
    /// "NVIDIA H200", "8 cores".
    std::string device;

    /// "cpu" or "cuda".
    std::string name() const { return kind == BackendKind::Cuda ? "cuda" : "cpu"; }
};

/// Where kernels run. Only the engine looks inside: see core/sorts/plan/backend_interface.h.
class Backend;

const BackendInfo& describe(const Backend& backend);

} // namespace sortscope
