#pragma once

#include "core/model/backend.h"

#include <QObject>
#include <QString>

#include <functional>
#include <memory>

namespace sortscope::test {

/// Makes a Qt Test class runnable as `PROGRAM file_stem [Qt Test options]`. With no arguments a program runs them all.
bool registerTest(const char* file, std::function<std::unique_ptr<QObject>()> create);

/// The path of a file in tests/data. The environment variable SORTSCOPE_TEST_DATA overrides the folder.
QString dataPath(const QString& name);

/// The backend that tests run on: CUDA if SORTSCOPE_TEST_BACKEND=cuda, else the CPU.
std::shared_ptr<Backend> backendUnderTest();

/// The GPU. Without one the program exits as skipped, or as failed if SORTSCOPE_REQUIRE_GPU=1.
std::shared_ptr<Backend> requireGpu();

} // namespace sortscope::test

#define SORTSCOPE_TEST(Class)                                                                                          \
    static const bool registered##Class =                                                                              \
        sortscope::test::registerTest(__FILE__, [] { return std::unique_ptr<QObject>(new (Class)); });
