add_subdirectory(systemc)
