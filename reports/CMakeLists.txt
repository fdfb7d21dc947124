gfsim_layer(reports PUBLIC gfsim_oracle PRIVATE nlohmann_json::nlohmann_json)
