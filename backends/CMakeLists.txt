gfsim_layer(backends EXCLUDE "^systemc/" PUBLIC gfsim_blocks gfsim_traces
  PRIVATE Boost::headers simdjson::simdjson nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# Optional: nothing else in gfsim needs SystemC.
include(${PROJECT_SOURCE_DIR}/cmake/systemc.cmake)
gfsim_find_systemc()
