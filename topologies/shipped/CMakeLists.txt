# Specializes the shipped configs with the generator that runs on demand.
add_executable(gfsim_ship ship_main.cpp)
target_link_libraries(gfsim_ship PRIVATE gfsim_topologies)
gfsim_warnings(gfsim_ship)

set(folder ${CMAKE_CURRENT_BINARY_DIR})
set(generated ${folder}/table.cpp ${folder}/family_standard.cpp ${folder}/family_frozen.cpp)
set(requests)
set(configs)
foreach(stem davinci1 davinci4)
  string(MAKE_C_IDENTIFIER ${stem} name)
  list(APPEND configs ${PROJECT_SOURCE_DIR}/configs/${stem}.toml)
  list(APPEND requests ${name} ${PROJECT_SOURCE_DIR}/configs/${stem}.toml)
  list(APPEND generated ${folder}/${name}.cpp)
endforeach()

add_custom_command(OUTPUT ${generated}
  COMMAND gfsim_ship ${folder} ${requests}
  DEPENDS gfsim_ship ${configs}
  COMMENT "Specializing the shipped configs"
  VERBATIM)
add_library(gfsim_circuits STATIC ${generated})
# Each file gives its own meaning to the same local names.
set_target_properties(gfsim_circuits PROPERTIES UNITY_BUILD OFF)
target_link_libraries(gfsim_circuits PUBLIC gfsim_backends)
gfsim_library_settings(circuits)

# The circuits register themselves, so nothing names them and the linker must be told to keep them.
add_library(gfsim_machines INTERFACE)
add_library(gfsim::machines ALIAS gfsim_machines)
set_target_properties(gfsim_machines PROPERTIES EXPORT_NAME machines)
target_link_libraries(gfsim_machines INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,gfsim::circuits> gfsim_topologies)
