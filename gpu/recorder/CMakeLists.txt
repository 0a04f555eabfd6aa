# The library that `sortscope record` loads into a user's process. It knows only the driver and CUPTI.
if(NOT TARGET CUDA::cupti OR NOT TARGET CUDA::cuda_driver OR CUDAToolkit_VERSION VERSION_LESS 12.4)
    message(STATUS "sortscope: building without `record`, which needs CUPTI from the CUDA Toolkit 12.4 or later")
    return()
endif()

set(kernel ${CMAKE_CURRENT_BINARY_DIR}/page_hashes.fatbin)
set(targets "")
foreach(card IN LISTS CMAKE_CUDA_ARCHITECTURES)
    string(REGEX MATCH "^[0-9]+" card ${card})
    if(card)
        list(APPEND targets -gencode arch=compute_${card},code=sm_${card})
    endif()
endforeach()
add_custom_command(OUTPUT ${kernel}
    COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CUDA_HOST_COMPILER} -std=c++20 --expt-relaxed-constexpr -fatbin
        -gencode arch=compute_${oldest_card},code=compute_${oldest_card} ${targets} -I${PROJECT_SOURCE_DIR}
        ${CMAKE_CURRENT_SOURCE_DIR}/page_hashes.cu -o ${kernel}
    DEPENDS page_hashes.cu ${PROJECT_SOURCE_DIR}/core/recorded/gpu/launch_log.h VERBATIM)

sortscope_sources(recorder .)
add_library(recorder MODULE ${recorder} ${kernel})
sortscope_compile(recorder 2)
set_source_files_properties(surveyor.cpp PROPERTIES OBJECT_DEPENDS ${kernel})
target_compile_definitions(recorder PRIVATE SORTSCOPE_PAGE_HASHES="${kernel}")
target_link_libraries(recorder PRIVATE sortscope_options CUDA::cupti CUDA::cuda_driver)
# CUPTI lies beside it in the archive. The folder of the driver's stub must not be searched.
cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti_folder)
set_target_properties(recorder PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sortscope
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;${cupti_folder}")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)
file(CREATE_LINK ${CUDA_cuda_driver_LIBRARY} ${CMAKE_CURRENT_BINARY_DIR}/driver/libcuda.so.1 SYMBOLIC)
set(SORTSCOPE_RECORDER_LIBRARIES ${cupti_folder} ${CMAKE_CURRENT_BINARY_DIR}/driver CACHE INTERNAL "")
install(TARGETS recorder LIBRARY DESTINATION lib/sortscope)
