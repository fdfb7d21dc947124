gfsim_layer(topologies PUBLIC gfsim_blocks gfsim_traces PRIVATE tomlplusplus::tomlplusplus)
