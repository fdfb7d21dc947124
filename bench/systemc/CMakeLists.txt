if(NOT TARGET gfsim::systemc)
  return()
endif()
add_executable(bench_systemc main.cpp on_gfsim.cpp on_systemc.cpp)
target_link_libraries(bench_systemc PRIVATE gfsim::topologies gfsim::systemc)
gfsim_warnings(bench_systemc)

set(name "systemc: each baseline gives the tokens, checksum and cycles of the gfsim model")
add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-agreement $<TARGET_FILE:bench_systemc>)
