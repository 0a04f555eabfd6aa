if(SORTSCOPE_CUDA)
    # The Toolkit's installer does not put nvcc on the PATH.
    find_program(SORTSCOPE_NVCC nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
    if(SORTSCOPE_NVCC AND NOT CMAKE_CUDA_COMPILER)
        set(CMAKE_CUDA_COMPILER ${SORTSCOPE_NVCC} CACHE FILEPATH "The CUDA compiler")
    endif()
    if(CMAKE_CUDA_COMPILER)
        find_package(CUDAToolkit 12 QUIET)
    endif()
endif()

if(NOT SORTSCOPE_CUDA OR NOT CUDAToolkit_FOUND)
    message(STATUS "sortscope: building without CUDA, which needs nvcc 12 or newer. Kernels will run on the CPU backend.")
    add_library(sortscope_gpu STATIC no_cuda.cpp)
    target_link_libraries(sortscope_gpu PUBLIC sortscope_core)
    return()
endif()

# Machine code for this machine's card, or for Hopper where there is none, and PTX that any card from sm_75 on compiles
# when it first starts.
if(NOT CMAKE_CUDA_ARCHITECTURES)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
    set(own 90)
    if(cards MATCHES "^([0-9]+)\\.([0-9])")
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
        string(FIND "${known}" "sm_${CMAKE_MATCH_1}${CMAKE_MATCH_2}" found)
        if(found GREATER -1)
            set(own ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
        endif()
    endif()
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual ${own}-real CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
message(STATUS "sortscope: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")

# The kernels see neither Qt nor any other of core's dependencies.
add_library(sortscope_kernels OBJECT kernels32.cu kernels64.cu baselines.cu)
set_target_properties(sortscope_kernels PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
target_link_libraries(sortscope_kernels PRIVATE sortscope_options)
target_compile_options(sortscope_kernels PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)

add_library(sortscope_gpu STATIC cuda_backend.cpp $<TARGET_OBJECTS:sortscope_kernels>)
set_target_properties(sortscope_gpu PROPERTIES LINKER_LANGUAGE CXX)
# The static runtime lets the program start on a machine without a driver.
target_link_libraries(sortscope_gpu PUBLIC sortscope_core PRIVATE CUDA::cudart_static)
