find_package(Qt6 REQUIRED COMPONENTS Test)

sortscope_sources(support_sources support)
add_library(sortscope_test_support OBJECT ${support_sources})
sortscope_compile(sortscope_test_support 1)
target_link_libraries(sortscope_test_support PUBLIC sortscope_gpu Qt6::Test Qt6::Widgets PRIVATE TBB::tbb)
target_compile_definitions(sortscope_test_support PRIVATE SORTSCOPE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

# One program for each folder, since linking is slow; one CTest entry for each *_test.cpp in it.
function(sortscope_tests folder)
    sortscope_sources(${folder} ${folder})
    set(sources ${${folder}})
    add_executable(${folder}_tests ${sources})
    sortscope_automoc(${folder}_tests)
    sortscope_compile(${folder}_tests 1)
    target_link_libraries(${folder}_tests PRIVATE sortscope_test_support ${ARGN})
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_test(NAME ${folder}/${name} COMMAND ${folder}_tests ${name})
        set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endfunction()

sortscope_tests(core)
sortscope_tests(gpu)
sortscope_tests(ui sortscope_ui Qt6::Charts Qt6::Svg)
sortscope_tests(app)
# These start the real program, which lies beside them.
add_dependencies(app_tests sortscope)
add_dependencies(sortscope_test_support emulator)
add_dependencies(gpu_tests sortscope)

sortscope_archive(test_archive sortscope-tests sortscope gpu_tests core_tests ui_tests)

# The system's Python comes first, since that is the one that ./dev gives NumPy.
find_program(SORTSCOPE_PYTHON python3 HINTS /usr/bin)
add_test(NAME app/data_formats_test
    COMMAND ${SORTSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/app/data_formats_test.py $<TARGET_FILE:sortscope>)

add_test(NAME build/cuda_choice_test
    COMMAND ${SORTSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/build/cuda_choice_test.py ${CMAKE_COMMAND})
add_test(NAME build/floors_test COMMAND ${SORTSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/build/floors_test.py)
