target_sources(abut PRIVATE depth.cpp gjk.cpp search.cpp)
