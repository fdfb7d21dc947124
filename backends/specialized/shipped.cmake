# Specializes the shipped configs with the generator that runs on demand, and links them into the layer.
add_library(gfsim_generator OBJECT build_key.cpp specialized/facts.cpp specialized/generator.cpp)
target_link_libraries(gfsim_generator PUBLIC gfsim_sim)
gfsim_warnings(gfsim_generator)
add_executable(gfsim_ship specialized/ship_main.cpp)
target_link_libraries(gfsim_ship PRIVATE gfsim_generator gfsim_topologies)
gfsim_warnings(gfsim_ship)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/shipped)
file(MAKE_DIRECTORY ${folder})
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.toml)
set(generated ${folder}/table.cpp ${folder}/family_standard.cpp ${folder}/family_frozen.cpp)
set(requests)
foreach(config IN LISTS configs)
  cmake_path(GET config STEM LAST_ONLY stem)
  string(MAKE_C_IDENTIFIER ${stem} name)
  list(APPEND requests ${name} ${config})
  list(APPEND generated ${folder}/${name}.cpp)
endforeach()

add_custom_command(OUTPUT ${generated}
  COMMAND gfsim_ship ${folder} ${requests}
  DEPENDS gfsim_ship ${configs}
  COMMENT "Specializing the shipped configs"
  VERBATIM)
target_sources(gfsim_backends PRIVATE ${generated} $<TARGET_OBJECTS:gfsim_generator>)
# Each gives its own meaning to the same local names.
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
