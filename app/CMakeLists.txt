sortscope_sources(sources .)
# The linker keeps the first copy of a template that it meets, so the optimised objects go before the widgets' library.
add_executable(sortscope ${sources} $<TARGET_OBJECTS:sortscope_core> $<TARGET_OBJECTS:sortscope_course>
    $<TARGET_OBJECTS:sortscope_pictures>)
sortscope_compile(sortscope 1)
target_link_libraries(sortscope PRIVATE sortscope_ui sortscope_gpu CLI11::CLI11)
target_compile_definitions(sortscope PRIVATE SORTSCOPE_VERSION="${PROJECT_VERSION}")

add_dependencies(sortscope emulator)
# These are loaded at run time, so nothing else would make `./dev run` build them.
foreach(module speaker recorder)
    if(TARGET ${module})
        add_dependencies(sortscope ${module})
    endif()
endforeach()
