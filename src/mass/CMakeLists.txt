target_sources(abut PRIVATE mass.cpp)
