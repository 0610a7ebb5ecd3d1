target_sources(abut PRIVATE closest_points.cpp point_distance.cpp projection.cpp simplex_distance.cpp)
