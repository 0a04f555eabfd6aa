# A user's CUDA is compiled by clang and then loaded with LLVM's library, so the two must be of one release.
find_program(SORTSCOPE_LLVM_CONFIG llvm-config REQUIRED)
foreach(query "version;VERSION" "bindir;PROGRAMS" "libdir;LIBRARIES" "includedir;HEADERS")
    list(POP_FRONT query option)
    execute_process(COMMAND ${SORTSCOPE_LLVM_CONFIG} --${option} OUTPUT_VARIABLE SORTSCOPE_LLVM_${query}
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" SORTSCOPE_LLVM_VERSION ${SORTSCOPE_LLVM_VERSION})
find_library(SORTSCOPE_LLVM NAMES LLVM-${SORTSCOPE_LLVM_VERSION} LLVM HINTS ${SORTSCOPE_LLVM_LIBRARIES} REQUIRED)
find_program(SORTSCOPE_CLANG clang++ PATHS ${SORTSCOPE_LLVM_PROGRAMS} NO_DEFAULT_PATH REQUIRED)
