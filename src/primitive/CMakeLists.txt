target_sources(abut PRIVATE closest_points.cpp projection.cpp simplex_distance.cpp)
