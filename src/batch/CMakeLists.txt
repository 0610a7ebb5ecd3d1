target_sources(abut PRIVATE batches.cpp)
