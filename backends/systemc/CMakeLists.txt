# Optional: nothing else in gfsim needs SystemC.
include(${PROJECT_SOURCE_DIR}/cmake/systemc.cmake)
gfsim_find_systemc()

if(TARGET gfsim::systemc AND PROJECT_IS_TOP_LEVEL)
  add_executable(gfsim_platform example/accelerator.cpp example/main.cpp)
  target_link_libraries(gfsim_platform PRIVATE gfsim::systemc gfsim::topologies)
  set_target_properties(gfsim_platform PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  gfsim_warnings(gfsim_platform)
endif()
