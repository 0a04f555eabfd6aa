#include "ui/session/quit.h"

#include "core/files/output/file.h"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace sortscope {

void quitSoon(int status) {
    using namespace std::chrono_literals;
    std::thread([status] {
        std::this_thread::sleep_for(500ms);
        while (OutputFile::isAnyOpen())
            std::this_thread::sleep_for(20ms);
        // Not exit(), which would destroy static objects under the threads that still run.
        std::_Exit(status);
    }).detach();
}

} // namespace sortscope
