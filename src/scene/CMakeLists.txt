target_sources(abut PRIVATE broad_phase.cpp close_pairs.cpp scene.cpp scene_queries.cpp)
