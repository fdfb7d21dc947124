gfsim_layer(blocks PUBLIC gfsim_sim)
