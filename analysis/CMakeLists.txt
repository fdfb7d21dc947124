gfsim_layer(analysis PUBLIC gfsim_topologies)
