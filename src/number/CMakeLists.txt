target_sources(abut PRIVATE dyadic.cpp)
