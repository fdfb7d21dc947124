gfsim_layer(oracle PUBLIC gfsim_backends PRIVATE nlohmann_json::nlohmann_json)
