sortscope_sources(sources .)
add_library(sortscope_core STATIC ${sources})
sortscope_unity(sortscope_core)
target_compile_definitions(sortscope_core PRIVATE QT_NO_KEYWORDS)
target_precompile_headers(sortscope_core REUSE_FROM core_headers)
target_compile_options(sortscope_core PRIVATE ${for_loops_over_keys})
set_source_files_properties(sorts/cpu/plain_kernels.cpp PROPERTIES COMPILE_OPTIONS ${for_kernels})
set_source_files_properties(sorts/algorithms/catalog.cpp PROPERTIES COMPILE_OPTIONS ${for_the_rest})
set_source_files_properties(sorts/cpu/plain_kernels.cpp sorts/cpu/probed_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(sortscope_core
    PUBLIC sortscope_options Qt6::Core fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE TBB::tbb)

# The window shows students the very source that was compiled.
sortscope_embed(sortscope_core kernel_sources core/sorts/algorithms/*.h core/sorts/kernels/*.h)
sortscope_embed(sortscope_core built_in_lessons resources/lessons/*.sortscope)
