sortscope_sources(sources .)
add_executable(sortscope ${sources})
sortscope_unity(sortscope)
target_compile_options(sortscope PRIVATE ${for_the_rest})
target_precompile_headers(sortscope REUSE_FROM ui_headers)
target_link_libraries(sortscope PRIVATE sortscope_ui sortscope_gpu CLI11::CLI11)
target_compile_definitions(sortscope PRIVATE SORTSCOPE_VERSION="${PROJECT_VERSION}")

# The window loads it at run time, so nothing else would make `./dev run` build it.
if(TARGET speaker)
    add_dependencies(sortscope speaker)
endif()
