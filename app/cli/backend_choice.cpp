#include "app/cli/backend_choice.h"

#include "app/cli/command.h"
#include "core/base/error.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "gpu/cuda_backend.h"

namespace sortscope {
namespace {

std::shared_ptr<Backend> cpuInstead(const DeviceError& reason) {
    tell(std::string("running on the CPU: ") + reason.what());
    return openCpuBackend();
}

} // namespace

std::shared_ptr<Backend> openBackend(BackendChoice choice) {
    try {
        return choice == BackendChoice::Cpu ? openCpuBackend() : openCudaBackend();
    } catch (const DeviceError& error) {
        if (choice == BackendChoice::Cuda)
            throw DeviceError(std::string("cannot use CUDA: ") + error.what());
        return cpuInstead(error);
    }
}

void onBackend(BackendChoice choice, const std::function<void(const std::shared_ptr<Backend>&)>& work) {
    try {
        work(openBackend(choice));
    } catch (const DeviceError& error) {
        if (choice != BackendChoice::Auto)
            throw;
        work(cpuInstead(error));
    }
}

} // namespace sortscope
