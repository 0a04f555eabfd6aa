cmake_minimum_required(VERSION 3.25)
project(sortscope VERSION 0.1.0 DESCRIPTION "Step through GPU sorting algorithms" LANGUAGES CXX)

option(SORTSCOPE_CUDA "Build the CUDA backend where nvcc is found" ON)
option(SORTSCOPE_COMMON_CARDS "Compile for all the common cards, not only for this machine's" OFF)
option(SORTSCOPE_TESTS "Build the tests" ON)
option(SORTSCOPE_UNITY "Compile many files as one unit: a quicker full build, a slower edit" OFF)
option(SORTSCOPE_FUZZ "Build the parsers' fuzzer and nothing else" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Charts Svg)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

include(resources/cmake/targets.cmake)

if(SORTSCOPE_FUZZ)
    add_subdirectory(tests/fuzz)
    return()
endif()

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(ui)
add_subdirectory(app)
include(resources/cmake/package.cmake)

if(SORTSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
