if(NOT GFSIM_PYTHON)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(module IN LISTS modules)
  add_test(NAME "python: pytest ${module}" COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_LIST_DIR}/${module})
  set_tests_properties("python: pytest ${module}" PROPERTIES LABELS slow
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
