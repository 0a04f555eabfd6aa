add_library(sortscope_gpu STATIC no_cuda.cpp)
target_link_libraries(sortscope_gpu PUBLIC sortscope_core)
