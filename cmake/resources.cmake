# Installs the shipped files as they lie in the checkout, so that specializing and Verilator find their sources in
# the same way in both.
function(gfsim_install_resources destination)
  set(folders configs support sim blocks traces topologies backends)
  list(TRANSFORM folders PREPEND ${PROJECT_SOURCE_DIR}/)
  install(DIRECTORY ${folders} DESTINATION ${destination}
    FILES_MATCHING REGEX "\\.(h|def|inc|sv|toml|pto)$" PATTERN systemc EXCLUDE PATTERN read EXCLUDE PATTERN assembly EXCLUDE PATTERN kernels EXCLUDE)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/python/examples DESTINATION ${destination}/python FILES_MATCHING PATTERN *.py
    PATTERN __pycache__ EXCLUDE)
endfunction()
