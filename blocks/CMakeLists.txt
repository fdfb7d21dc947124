gfsim_layer(blocks PUBLIC gfsim_sim)

# Pairing up scalar operations only slows providers down.
target_compile_options(gfsim_blocks PRIVATE -fno-tree-slp-vectorize)
