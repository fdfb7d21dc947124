if(NOT TARGET gfsim::systemc)
  return()
endif()
add_executable(test_systemc ${CMAKE_CURRENT_LIST_DIR}/topology_module_test.cpp ${CMAKE_CURRENT_LIST_DIR}/platform_test.cpp)
target_link_libraries(test_systemc PRIVATE gfsim_test_harness gfsim::systemc gfsim::topologies)
add_dependencies(test_systemc gfsim_cli gfsim_platform)
gfsim_warnings(test_systemc)
# Debian's SystemC switches stacks behind the sanitizers' backs, and the label keeps it from them.
catch_discover_tests(test_systemc TEST_PREFIX "systemc: " PROPERTIES LABELS slow)
