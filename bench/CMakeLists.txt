add_executable(bench_library library.cpp)
target_link_libraries(bench_library PRIVATE gfsim::machines)
gfsim_warnings(bench_library)
add_subdirectory(systemc)
