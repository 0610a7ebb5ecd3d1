target_sources(abut PRIVATE broad_phase.cpp close_pairs.cpp images.cpp near_pairs.cpp scene.cpp scene_queries.cpp)
target_sources(abut PRIVATE scene_overlaps.cpp)
target_sources(abut PRIVATE fixed_scene.cpp fixed_scene_queries.cpp)
