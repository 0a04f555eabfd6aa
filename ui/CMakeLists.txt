find_package(GIF 5.1 REQUIRED)

sortscope_sources(sources .)
list(FILTER sources EXCLUDE REGEX /sound/plugin/)
add_library(sortscope_ui STATIC ${sources})
sortscope_automoc(sortscope_ui)
sortscope_unity(sortscope_ui)
target_compile_options(sortscope_ui PRIVATE ${for_the_rest})
target_precompile_headers(sortscope_ui REUSE_FROM ui_headers)
target_link_libraries(sortscope_ui PUBLIC sortscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg GIF::GIF)

sortscope_embed(sortscope_ui picture_resources resources/fonts/*.?tf resources/export/*)
sortscope_embed(sortscope_ui window_style resources/style/* resources/icons/sortscope.svg)

# Sound is a module that the window loads on demand, from lib/sortscope beside the program's bin folder.
find_package(Qt6 QUIET OPTIONAL_COMPONENTS Multimedia)
if(TARGET Qt6::Multimedia)
    add_library(speaker MODULE sound/plugin/speaker.cpp)
    target_link_libraries(speaker PRIVATE sortscope_options Qt6::Multimedia)
    set_target_properties(speaker PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sortscope)
    install(TARGETS speaker LIBRARY DESTINATION lib/sortscope)
endif()
