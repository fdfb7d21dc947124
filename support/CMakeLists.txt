gfsim_layer(support PUBLIC fmt::fmt Threads::Threads PRIVATE ZLIB::ZLIB simdjson::simdjson LibArchive::LibArchive OpenSSL::Crypto)
set_source_files_properties(resources.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "GFSIM_VERSION=\"${PROJECT_VERSION}\";GFSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
