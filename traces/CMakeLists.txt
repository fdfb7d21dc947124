gfsim_layer(traces PUBLIC gfsim_sim PRIVATE simdjson::simdjson tomlplusplus::tomlplusplus $<BUILD_INTERFACE:tsl::robin_map>)
target_include_directories(gfsim_traces SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
