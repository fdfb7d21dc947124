gfsim_layer(traces PUBLIC gfsim_sim PRIVATE simdjson::simdjson tomlplusplus::tomlplusplus $<BUILD_INTERFACE:tsl::robin_map>)
target_include_directories(gfsim_traces SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# These flatten their hot paths. In a unity build that would reach the whole layer, and take minutes.
set_source_files_properties(feed/program.cpp flow/dataflow.cpp read/json_fields.cpp read/shapes/record_memo.cpp
  read/shapes/record_scanner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
