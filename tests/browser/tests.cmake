find_program(GFSIM_NODE NAMES node nodejs DOC "Node.js 18 or later, for the tests of the pages")
find_program(GFSIM_CHROMIUM NAMES chromium chromium-browser google-chrome DOC "A browser that the pages are tested in")
find_program(GFSIM_FIREFOX NAMES firefox-esr firefox DOC "The other browser")

# `environment` names the browser, if the script needs one.
function(gfsim_page_test name script environment)
  add_test(NAME "browser: ${name}" COMMAND ${GFSIM_NODE} ${CMAKE_CURRENT_LIST_DIR}/${script}_test.mjs)
  set_tests_properties("browser: ${name}" PROPERTIES LABELS slow TIMEOUT 900 SKIP_REGULAR_EXPRESSION "SKIPPED:" ENVIRONMENT
    "GFSIM=${PROJECT_BINARY_DIR}/gfsim;GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;${environment}")
  if(NOT GFSIM_NODE OR environment MATCHES "NOTFOUND$" OR NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/node_modules)
    message(STATUS "The test \"browser: ${name}\" is disabled: scripts/test installs what it needs")
    set_tests_properties("browser: ${name}" PROPERTIES DISABLED ON)
  endif()
endfunction()

foreach(script report navigation sweep)
  gfsim_page_test("${script} in Chromium" ${script} CHROMIUM=${GFSIM_CHROMIUM})
  gfsim_page_test("${script} in Firefox" ${script} FIREFOX=${GFSIM_FIREFOX})
endforeach()
gfsim_page_test("Perfetto's trace processor loads the files" perfetto "")
