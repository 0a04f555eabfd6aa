# The process that runs a user's CUDA program. It lies in lib/sortscope, with the headers that stand in for CUDA's.

sortscope_sources(emulator .)
list(FILTER emulator EXCLUDE REGEX "/emulator/(\\./)?include/")
set_source_files_properties(${PROJECT_SOURCE_DIR}/core/model/request_cost.cpp PROPERTIES UNITY_GROUP emulator)
add_executable(emulator ${emulator} ${PROJECT_SOURCE_DIR}/core/model/request_cost.cpp)
# As one unit and optimised in every preset: each access of a user's kernel goes through it. The sanitizers can neither
# follow its fibers nor spare the address space.
set_target_properties(emulator PROPERTIES UNITY_BUILD ${SORTSCOPE_UNITY} UNITY_BUILD_MODE GROUP ENABLE_EXPORTS ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sortscope INSTALL_RPATH ${SORTSCOPE_LLVM_LIBRARIES})
target_compile_options(emulator PRIVATE -O2 -fPIE -fno-sanitize=all)
target_link_options(emulator PRIVATE -fno-sanitize=all)
target_include_directories(emulator SYSTEM PRIVATE ${SORTSCOPE_LLVM_HEADERS})
target_link_libraries(emulator PRIVATE sortscope_options fmt::fmt Boost::context ${SORTSCOPE_LLVM} ${CMAKE_DL_LIBS})

set(stand_ins ${PROJECT_BINARY_DIR}/lib/sortscope/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
foreach(header IN LISTS headers)
    configure_file(include/${header} ${stand_ins}/${header} COPYONLY)
endforeach()

# Headers that programs include out of habit, and the one that has what they would use of each.
function(sortscope_alias_headers real)
    foreach(alias IN LISTS ARGN)
        file(CONFIGURE OUTPUT ${stand_ins}/${alias} CONTENT "#ifdef __cplusplus\n#include <${real}>\n#endif\n")
    endforeach()
endfunction()
sortscope_alias_headers(cuda_runtime.h
    cuda.h cuda_runtime_api.h cuda_device_runtime_api.h cuda_profiler_api.h cuda_fp16.h builtin_types.h driver_types.h
    driver_functions.h host_defines.h vector_types.h vector_functions.h math_constants.h math_functions.h
    device_launch_parameters.h device_functions.h device_types.h device_atomic_functions.h sm_20_atomic_functions.h
    sm_20_intrinsics.h sm_30_intrinsics.h sm_32_intrinsics.h sm_60_atomic_functions.h crt/device_functions.h
    crt/host_defines.h cublas.h cublas_v2.h nvToolsExt.h nvtx3/nvToolsExt.h)
sortscope_alias_headers(cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h)
sortscope_alias_headers(curand_kernel.h curand.h)
sortscope_alias_headers(helper_cuda.h helper_functions.h helper_string.h helper_timer.h helper_math.h)
sortscope_alias_headers(windows.h Windows.h conio.h tchar.h intrin.h io.h process.h stdafx.h pch.h SDKDDKVer.h)

install(TARGETS emulator RUNTIME DESTINATION lib/sortscope)
install(DIRECTORY ${stand_ins} DESTINATION lib/sortscope)
