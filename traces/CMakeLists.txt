gfsim_layer(traces PUBLIC gfsim_support PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json)
