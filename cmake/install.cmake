# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)

set(resource_dir ${CMAKE_INSTALL_DATADIR}/gfsim)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gfsim)
set(libraries ${GFSIM_LAYERS})
list(REMOVE_ITEM libraries cli)

set_target_properties(gfsim_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gfsim_cli)
list(TRANSFORM libraries PREPEND gfsim_ OUTPUT_VARIABLE targets)
install(TARGETS gfsim_all gfsim_circuits gfsim_machines gfsim_commands gfsim_command_line ${targets} EXPORT gfsim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gfsim)

install(FILES cli/command.h cli/command_line.h cli/python_models.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gfsim/cli)
install(DIRECTORY ${libraries} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gfsim
  FILES_MATCHING PATTERN *.h PATTERN *.def REGEX topologies/systemc EXCLUDE PATTERN read EXCLUDE PATTERN assembly EXCLUDE)
gfsim_install_resources(${resource_dir})
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY topologies/systemc/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/systemc-example)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${GFSIM_D3_LICENCE} TYPE DOC RENAME copyright.d3)
if(GFSIM_QUICK_START)
  foreach(linked_in liblzma libssl libzstd zlib1g)
    install(FILES /usr/share/doc/${linked_in}-dev/copyright TYPE DOC RENAME copyright.${linked_in} OPTIONAL)
  endforeach()
endif()
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gfsim)
install(FILES cli/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _gfsim)

install(EXPORT gfsim NAMESPACE gfsim:: FILE gfsim-targets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/gfsim-config.cmake.in package/gfsim-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS resource_dir)
write_basic_package_version_file(package/gfsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/systemc.cmake ${PROJECT_BINARY_DIR}/package/gfsim-config.cmake
  ${PROJECT_BINARY_DIR}/package/gfsim-config-version.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gfsim authors" CACHE STRING "The maintainer that the package names")
set(CPACK_PACKAGE_DESCRIPTION
  "Simulates PTO traces on the DavinciOO core, and users' own topologies of queues and blocks,\nin C++ and in SystemVerilog.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
# The command's libraries are read from the binary. Those listed are for programs that link gfsim's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libfmt-dev, liblzma-dev, libnlopt-dev, libsimdjson-dev, libssl-dev, libtomlplusplus-dev, libzstd-dev, nlohmann-json3-dev, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, make, verilator")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, libsystemc-dev, pkg-config, slurm-client")
if(GFSIM_PYTHON)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", python3, python3-numpy")
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", python3-pandas")
endif()
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
