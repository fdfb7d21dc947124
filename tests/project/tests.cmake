add_test(NAME "project: each layer includes only earlier ones, and the general ones name no machine"
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-layers ${GFSIM_LAYERS} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  set(name "project: the examples and links of ${page} work")
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-page ${PROJECT_SOURCE_DIR}/${page} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES LABELS slow ENVIRONMENT "GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()

add_test(NAME "project: files stored with earlier releases still open"
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-stored $<TARGET_FILE:gfsim_cli>)
