# Only the parsers are compiled, so that the instrumented build stays short.
set(core ${PROJECT_SOURCE_DIR}/core)
sortscope_sources(input_sources ${core}/files/input)
add_executable(fuzz_parsers parsers.cpp ${input_sources}
    ${core}/base/parallel.cpp
    ${core}/base/text.cpp
    ${core}/course/check/dump.cpp
    ${core}/course/check/dump_lines.cpp
    ${core}/course/check/dump_scan.cpp
    ${core}/keys/bytes.cpp
    ${core}/keys/dataset.cpp
    ${core}/keys/words.cpp
    ${core}/files/lesson/checksum.cpp
    ${core}/files/lesson/read.cpp
    ${core}/model/network.cpp
    ${core}/course/network/read.cpp)
target_link_libraries(fuzz_parsers PRIVATE sortscope_options Qt6::Core fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
