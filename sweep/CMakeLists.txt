gfsim_layer(sweep PUBLIC gfsim_reports PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
gfsim_embed(gfsim_sweep sweep_script report.js)
