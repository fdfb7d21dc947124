find_program(GFSIM_NODE NAMES node nodejs DOC "Node.js 18 or later, for the browser test")
find_program(GFSIM_CHROMIUM NAMES chromium chromium-browser google-chrome DOC "The browser that the reports are tested in")

set(name "browser: reports open offline, zoom, answer clicks and keep markup as text")
add_test(NAME ${name} COMMAND ${GFSIM_NODE} ${CMAKE_CURRENT_LIST_DIR}/report_test.mjs)
set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 300 ENVIRONMENT
  "GFSIM=${PROJECT_BINARY_DIR}/gfsim;CHROMIUM=${GFSIM_CHROMIUM};GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
if(NOT GFSIM_NODE OR NOT GFSIM_CHROMIUM)
  message(STATUS "The browser test is disabled: it needs Node.js and Chromium")
  set_tests_properties(${name} PROPERTIES DISABLED ON)
endif()
