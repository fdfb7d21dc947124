gfsim_layer(support PUBLIC fmt::fmt Threads::Threads PRIVATE ZLIB::ZLIB simdjson::simdjson LibLZMA::LibLZMA ${ZSTD_LIBRARY} OpenSSL::Crypto)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gfsim)
set_source_files_properties(resources.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "GFSIM_VERSION=\"${PROJECT_VERSION}\";GFSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";GFSIM_RESOURCES_FROM_PROGRAM=\"${from_program}\"")
target_include_directories(gfsim_support SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
