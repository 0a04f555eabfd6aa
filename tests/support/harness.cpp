#include "tests/support/harness.h"

#include "core/base/error.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "gpu/cuda_backend.h"

#include <QApplication>
#include <QFileInfo>
#include <QStandardPaths>
#include <QTest>
#include <tbb/global_control.h>

#include <cstdio>
#include <map>

namespace sortscope::test {
namespace {

constexpr int skippedStatus = 77;

auto& registeredTests() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, std::function<std::unique_ptr<QObject>()> create) {
    return registeredTests().emplace(QFileInfo(file).baseName(), std::move(create)).second;
}

QString dataPath(const QString& name) {
    return qEnvironmentVariable("SORTSCOPE_TEST_DATA", SORTSCOPE_TEST_DATA) + '/' + name;
}

std::shared_ptr<Backend> backendUnderTest() {
    return qgetenv("SORTSCOPE_TEST_BACKEND") == "cuda" ? requireGpu() : openCpuBackend();
}

std::shared_ptr<Backend> requireGpu() {
    try {
        return openCudaBackend();
    } catch (const DeviceError& error) {
        const bool required = qgetenv("SORTSCOPE_REQUIRE_GPU") == "1";
        std::printf("%s: this test needs a GPU: %s\n", required ? "FAIL" : "SKIP", error.what());
        std::fflush(stdout);
        std::_Exit(required ? EXIT_FAILURE : skippedStatus);
    }
}

} // namespace sortscope::test

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
#ifdef __SANITIZE_THREAD__
    // The sanitizer cannot see how oneTBB orders its threads.
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
#endif
    const QApplication application(argc, argv);
    QStandardPaths::setTestModeEnabled(true);

    QStringList arguments = QApplication::arguments();
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    int ran = 0;
    int failures = 0;
    for (const auto& [name, create] : sortscope::test::registeredTests()) {
        if (wanted.isEmpty() || wanted == name) {
            failures += QTest::qExec(create().get(), arguments);
            ++ran;
        }
    }
    if (ran == 0)
        std::fprintf(stderr, "no test is called %s\n", qPrintable(wanted));
    return ran > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
