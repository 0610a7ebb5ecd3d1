add_subdirectory(exact)
