# Only the parsers and what plays their results are compiled, so that the instrumented build stays short.
set(core ${PROJECT_SOURCE_DIR}/core)
sortscope_sources(reading ${core}/base ${core}/keys ${core}/model ${core}/files/input ${core}/files/lesson)
sortscope_sources(playing ${core}/recorded)
# A lesson names a sort and its settings.
sortscope_sources(catalog ${core}/sorts/plan ${core}/sorts/algorithms)
list(FILTER reading EXCLUDE REGEX "/lesson/(record|save|save_recording|write)\\.cpp$")
list(FILTER playing EXCLUDE REGEX "/program/(child|compiler|diagnostics|record_command|run_program|sources)\\.cpp$")
add_executable(fuzz_parsers parsers.cpp ${reading} ${playing} ${catalog}
    ${core}/files/output/file.cpp
    ${core}/files/output/json.cpp
    ${core}/files/output/pieces.cpp
    ${core}/course/check/dump.cpp
    ${core}/course/check/dump_lines.cpp
    ${core}/course/check/dump_scan.cpp
    ${core}/course/network/read.cpp)
set_target_properties(fuzz_parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_definitions(fuzz_parsers PRIVATE QT_NO_KEYWORDS)
target_link_libraries(fuzz_parsers PRIVATE
    sortscope_options Qt6::Core fmt::fmt nlohmann_json::nlohmann_json TBB::tbb zstd::libzstd_shared)
