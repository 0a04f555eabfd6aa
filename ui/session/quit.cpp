#include "ui/session/quit.h"

#include "core/output/file.h"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace sortscope {

void quitSoon() {
    using namespace std::chrono_literals;
    std::thread([] {
        std::this_thread::sleep_for(500ms);
        while (OutputFile::isAnyOpen())
            std::this_thread::sleep_for(20ms);
        // Not exit(), which would destroy static objects under the threads that still run.
        std::_Exit(EXIT_SUCCESS);
    }).detach();
}

} // namespace sortscope
