gfsim_layer(sweep PUBLIC gfsim_reports PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus NLopt::nlopt)
gfsim_embed(gfsim_sweep sweep_script output/plots.js output/report.js)
