target_sources(abut PRIVATE column.cpp upright.cpp)
