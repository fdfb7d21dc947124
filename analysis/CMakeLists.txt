gfsim_layer(analysis PUBLIC gfsim_backends)
