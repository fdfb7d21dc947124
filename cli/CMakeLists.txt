gfsim_layer(commands EXCLUDE "^main\\.cpp$" PUBLIC gfsim_sweep gfsim_machines PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gfsim_embed(gfsim_commands bash_completion completion.bash)
gfsim_embed(gfsim_commands zsh_completion completion.zsh)

# Commands register themselves, so nothing names them and the linker must be told to keep them all.
add_library(gfsim_command_line INTERFACE)
add_library(gfsim::cli ALIAS gfsim_command_line)
set_target_properties(gfsim_command_line PROPERTIES EXPORT_NAME cli)
target_link_libraries(gfsim_command_line INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,gfsim::commands>)

add_executable(gfsim_cli main.cpp)
set_target_properties(gfsim_cli PROPERTIES OUTPUT_NAME gfsim RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(gfsim_cli PRIVATE gfsim::cli)
gfsim_warnings(gfsim_cli)

file(RELATIVE_PATH packages ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${GFSIM_PYTHON_DESTINATION})
set_source_files_properties(python_models.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "GFSIM_PACKAGES_FROM_PROGRAM=\"${packages}\";GFSIM_PYTHON_PROGRAM=\"${Python_EXECUTABLE}\"")
