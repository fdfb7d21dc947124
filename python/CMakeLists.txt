# Both packages are put together in <build>/python, from where they can be imported.

set(packages ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
Python_add_library(gfsim_extension MODULE WITH_SOABI ${sources})
set_target_properties(gfsim_extension PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${packages}/gfsim)
target_link_libraries(gfsim_extension PRIVATE gfsim::cli pybind11::headers nlohmann_json::nlohmann_json)
target_compile_options(gfsim_extension PRIVATE -fvisibility=hidden $<$<CONFIG:Release>:-O1>)
# The static libraries keep their symbols to themselves, and so cannot clash with the interpreter's own.
target_link_options(gfsim_extension PRIVATE LINKER:--exclude-libs,ALL)
gfsim_warnings(gfsim_extension)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py *.pyi py.typed)
list(FILTER files INCLUDE REGEX "^(gfsim|agentic_circuit)/")
set(copies)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${packages}/${file} DEPENDS ${file} COMMENT "Copying ${file}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${packages}/${file})
  list(APPEND copies ${packages}/${file})
endforeach()
set(stubs ${packages}/agentic_circuit/blocks.pyi ${packages}/agentic_circuit/integers.pyi)
add_custom_command(OUTPUT ${stubs} DEPENDS gfsim_extension ${copies} write_stubs.py VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${packages} ${Python_EXECUTABLE} -P ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py
    ${packages}/agentic_circuit
  COMMENT "Writing the blocks' type stubs")
add_custom_target(gfsim_python ALL DEPENDS ${stubs})

# resources.txt says where the shipped files are, from the package's folder.
file(CONFIGURE OUTPUT gfsim/resources.txt CONTENT "${PROJECT_SOURCE_DIR}")
if(SKBUILD)
  set(destination python)
  set(resources resources)
  gfsim_install_resources(${destination}/gfsim/${resources})
  install(FILES ${GFSIM_D3_LICENCE} DESTINATION ${destination}/gfsim RENAME copyright.d3)
elseif(GFSIM_INSTALL)
  set(destination ${GFSIM_PYTHON_DESTINATION})
  file(RELATIVE_PATH resources ${CMAKE_INSTALL_PREFIX}/${destination}/gfsim ${CMAKE_INSTALL_FULL_DATADIR}/gfsim)
else()
  return()
endif()
file(CONFIGURE OUTPUT installed/resources.txt CONTENT "${resources}")
install(TARGETS gfsim_extension DESTINATION ${destination}/gfsim)
install(FILES ${packages}/installed/resources.txt DESTINATION ${destination}/gfsim)
install(FILES ${stubs} DESTINATION ${destination}/agentic_circuit)
install(DIRECTORY gfsim agentic_circuit DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
