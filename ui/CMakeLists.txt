find_package(GIF 5.1 REQUIRED)

sortscope_sources(pictures scene views export)
add_library(sortscope_pictures STATIC ${pictures})
sortscope_compile(sortscope_pictures 1 -ftree-vectorize)
target_link_libraries(sortscope_pictures PUBLIC sortscope_core Qt6::Widgets PRIVATE GIF::GIF)
sortscope_embed(sortscope_pictures picture_resources resources/fonts/*.?tf resources/export/*)

# The widgets leave all their work to Qt, the pictures and the core.
sortscope_sources(widgets chrome session metrics panels sound dialogs course window)
sortscope_sources(code code)
list(FILTER widgets EXCLUDE REGEX /sound/plugin/)
add_library(sortscope_ui STATIC ${widgets} ${code})
sortscope_automoc(sortscope_ui)
sortscope_compile(sortscope_ui 0)
target_link_libraries(sortscope_ui PUBLIC sortscope_pictures PRIVATE Qt6::Charts Qt6::Svg)
sortscope_embed(sortscope_ui window_style resources/style/* resources/icons/sortscope.svg)

# Sound is a module that the window loads on demand, from lib/sortscope beside the program's bin folder.
find_package(Qt6 QUIET OPTIONAL_COMPONENTS Multimedia)
if(TARGET Qt6::Multimedia)
    add_library(speaker MODULE sound/plugin/speaker.cpp)
    target_link_libraries(speaker PRIVATE sortscope_options Qt6::Multimedia)
    set_target_properties(speaker PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sortscope)
    install(TARGETS speaker LIBRARY DESTINATION lib/sortscope)
endif()
