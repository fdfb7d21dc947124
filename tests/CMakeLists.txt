find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_library(gfsim_test_harness STATIC ${harness})
target_link_libraries(gfsim_test_harness PUBLIC gfsim_sim Catch2::Catch2 nlohmann_json::nlohmann_json)
# Test code is not what is being timed, and compiles several times faster unoptimized.
target_compile_options(gfsim_test_harness PUBLIC -O0)
set_source_files_properties(harness/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(harness/files.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "GFSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";GFSIM_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
gfsim_warnings(gfsim_test_harness)

# One program for each layer, of the files in the folder of the same name.
foreach(layer IN LISTS GFSIM_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${layer} ${sources})
  target_link_libraries(test_${layer} PRIVATE gfsim_test_harness)
  if(layer STREQUAL "cli")
    add_dependencies(test_cli gfsim_cli)
    target_link_libraries(test_cli PRIVATE gfsim_sweep)
  else()
    target_link_libraries(test_${layer} PRIVATE gfsim_${layer})
  endif()
  if(NOT layer MATCHES "^(support|sim|blocks|traces)$")
    target_link_libraries(test_${layer} PRIVATE gfsim_machines)
  endif()
  gfsim_warnings(test_${layer})
  set(properties SKIP_REGULAR_EXPRESSION "SKIPPED:" ENVIRONMENT "GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  catch_discover_tests(test_${layer} TEST_SPEC "~[slow]" TEST_PREFIX "${layer}: " PROPERTIES ${properties})
  # The sanitizer presets leave these out.
  catch_discover_tests(test_${layer} TEST_SPEC "[slow]" TEST_PREFIX "${layer}: " PROPERTIES ${properties} LABELS slow)
endforeach()

# Tests that are scripts or need programs of their own register themselves.
file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
