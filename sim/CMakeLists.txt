gfsim_layer(sim PUBLIC gfsim_support PRIVATE Boost::headers nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
