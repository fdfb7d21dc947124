set(name "sweep: on a real Slurm it names a failed shard, resumes, and equals a plain sweep")
add_test(NAME ${name}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-slurm ${CMAKE_CURRENT_LIST_DIR}/check-slurm ${PROJECT_BINARY_DIR})
set_tests_properties(${name} PROPERTIES
  LABELS slow SKIP_RETURN_CODE 77 ENVIRONMENT "GFSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
