include(${PROJECT_SOURCE_DIR}/resources/cmake/cuda.cmake)
sortscope_choose_cuda(reason)
if(reason)
    message(STATUS "sortscope: building without CUDA, because ${reason}. Kernels will run on the CPU.")
    add_library(sortscope_gpu STATIC no_cuda.cpp)
    target_compile_definitions(sortscope_gpu PRIVATE "SORTSCOPE_NO_CUDA_REASON=\"${reason}\"")
    target_link_libraries(sortscope_gpu PUBLIC sortscope_core)
    return()
endif()

find_package(CUDAToolkit REQUIRED)
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
message(STATUS "sortscope: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")

add_subdirectory(recorder)

# The kernels see neither Qt nor any other of core's dependencies.
add_library(sortscope_kernels OBJECT plain_kernels.cu probed_kernels.cu baselines.cu)
set_target_properties(sortscope_kernels PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
target_link_libraries(sortscope_kernels PRIVATE sortscope_options)
target_compile_options(sortscope_kernels PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)
# The probed kernels are never timed, and ptxas takes seven times as long to tune them.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --help OUTPUT_VARIABLE nvcc_help)
if(nvcc_help MATCHES "Ofast-compile.*'mid'")
    set_source_files_properties(probed_kernels.cu PROPERTIES COMPILE_OPTIONS -Ofc=mid)
endif()

add_library(sortscope_gpu STATIC cuda_backend.cpp $<TARGET_OBJECTS:sortscope_kernels>)
set_target_properties(sortscope_gpu PROPERTIES LINKER_LANGUAGE CXX)
# The static runtime lets the program start on a machine without a driver.
target_link_libraries(sortscope_gpu PUBLIC sortscope_core PRIVATE CUDA::cudart_static)
