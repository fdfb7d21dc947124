gfsim_layer(topologies EXCLUDE "^(shipped|systemc)/" PUBLIC gfsim_backends PRIVATE tomlplusplus::tomlplusplus)
add_subdirectory(shipped)

if(TARGET gfsim::systemc AND PROJECT_IS_TOP_LEVEL)
  add_executable(gfsim_platform systemc/accelerator.cpp systemc/main.cpp)
  target_link_libraries(gfsim_platform PRIVATE gfsim::systemc gfsim::topologies)
  set_target_properties(gfsim_platform PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  gfsim_warnings(gfsim_platform)
endif()
