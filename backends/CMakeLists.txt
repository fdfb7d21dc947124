gfsim_layer(backends EXCLUDE "^systemc/" PUBLIC gfsim_topologies PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
