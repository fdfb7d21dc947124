if(NOT GFSIM_INSTALL)
  return()
endif()

function(gfsim_package_test name check)
  add_test(NAME "package: ${name}"
    COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check ${check} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
  set_tests_properties("package: ${name}" PROPERTIES LABELS slow ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endfunction()

gfsim_package_test("the Debian package's command runs, specializes and agrees with RTL without the checkout" deb)
gfsim_package_test("an outside project builds on an installation that was moved" find_package)
gfsim_package_test("an outside project builds on gfsim from a git URL" fetch_content)
