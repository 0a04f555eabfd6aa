sortscope_sources(sources .)
add_library(sortscope_core STATIC ${sources})
sortscope_unity(sortscope_core)
target_compile_definitions(sortscope_core PRIVATE QT_NO_KEYWORDS)
target_precompile_headers(sortscope_core REUSE_FROM core_headers)
set_source_files_properties(cpu/kernels32.cpp cpu/kernels64.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(sortscope_core
    PUBLIC sortscope_options Qt6::Core fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE TBB::tbb)

# The window shows students the very source that was compiled.
sortscope_embed(sortscope_core kernel_sources core/algorithms/*.h core/kernels/*.h)
sortscope_embed(sortscope_core built_in_lessons resources/lessons/*.sortscope)
