find_package(GIF 5.1 REQUIRED)

sortscope_sources(sources .)
add_library(sortscope_ui STATIC ${sources})
sortscope_automoc(sortscope_ui)
target_link_libraries(sortscope_ui PUBLIC sortscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg GIF::GIF)

sortscope_embed(sortscope_ui picture_resources resources/fonts/*.?tf resources/export/*)
