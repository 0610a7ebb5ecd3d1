target_sources(abut PRIVATE closest_primitives.cpp crossing.cpp passage.cpp)
