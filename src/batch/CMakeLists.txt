target_sources(abut PRIVATE batches.cpp proximity_batch.cpp)
