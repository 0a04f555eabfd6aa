sortscope_sources(engine base keys model sorts bench)
sortscope_sources(files files)
sortscope_sources(recorded recorded)
sortscope_sources(traces recorded/gpu)
list(FILTER engine EXCLUDE REGEX "/(catalog|plain_kernels|probed_kernels)\\.cpp$")
add_library(sortscope_core STATIC ${engine} ${files} ${recorded})
sortscope_compile(sortscope_core 2 -ftree-vectorize)

# The plain kernels are the code that is timed. The probed ones only log and count.
add_library(sortscope_cpu_kernels OBJECT sorts/cpu/plain_kernels.cpp sorts/cpu/probed_kernels.cpp)
set_source_files_properties(sorts/cpu/probed_kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_link_libraries(sortscope_cpu_kernels PRIVATE sortscope_options)

sortscope_sources(check course/check)
sortscope_sources(exercises course/network course/quiz)
set_source_files_properties(sorts/algorithms/catalog.cpp PROPERTIES UNITY_GROUP exercises)
add_library(sortscope_course OBJECT ${check} ${exercises} sorts/algorithms/catalog.cpp)
sortscope_compile(sortscope_course 1)

foreach(target sortscope_core sortscope_course)
    target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS)
    target_link_libraries(${target} PUBLIC sortscope_options Qt6::Core fmt::fmt nlohmann_json::nlohmann_json)
endforeach()
target_link_libraries(sortscope_core PRIVATE sortscope_cpu_kernels sortscope_course Boost::headers TBB::tbb zstd::libzstd_shared)

target_compile_definitions(sortscope_core PRIVATE SORTSCOPE_CLANG="${SORTSCOPE_CLANG}")

# The window shows students the very source that was compiled.
sortscope_embed(sortscope_core kernel_sources core/sorts/algorithms/*.h core/sorts/kernels/*.h)
sortscope_embed(sortscope_core listings resources/listings/*)
sortscope_embed(sortscope_core built_in_lessons resources/lessons/*.sortscope)
