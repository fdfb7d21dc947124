gfsim_layer(backends EXCLUDE "^(systemc/|specialized/|build_key)" PUBLIC gfsim_topologies PRIVATE Boost::headers simdjson::simdjson nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
include(specialized/shipped.cmake)
add_subdirectory(systemc)
