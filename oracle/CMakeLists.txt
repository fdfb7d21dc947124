gfsim_layer(oracle PUBLIC gfsim_analysis PRIVATE nlohmann_json::nlohmann_json)
