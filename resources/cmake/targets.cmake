# What every target shares: the include root and the warnings.
add_library(sortscope_options INTERFACE)
target_include_directories(sortscope_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(sortscope_options INTERFACE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall -Wextra -Wno-missing-field-initializers>
    # GCC 12 reports these inside std::string and std::optional for correct code.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized>
    $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/W3 /utf-8>)

# Sets `variable` to the C++ files below some folders, so that a new file needs no edit of the build. With
# SORTSCOPE_UNITY they compile as one unit, which instantiates each of the libraries' templates only once.
function(sortscope_sources variable)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${sources} ${headers})
    set_source_files_properties(${found} PROPERTIES UNITY_GROUP ${variable})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Optimising is half of the compile time, so each target gets the level that it repays. Further arguments are options that go with it.
function(sortscope_compile target level)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SORTSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(option -O${level} ${ARGN})
        target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:${option}>)
    endforeach()
endfunction()

# Embeds the files that match the patterns; each is then found at ":/" plus its path from the project's root.
function(sortscope_embed target name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    qt_add_resources(${target} ${name} PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${files})
endfunction()

# CMake 3.25 does not run moc again for a new file unless it is told that moc depends on it.
function(sortscope_automoc target)
    get_target_property(files ${target} SOURCES)
    list(FILTER files INCLUDE REGEX "\\.(h|cpp)$")
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF AUTOGEN_TARGET_DEPENDS "${files}")
endfunction()
