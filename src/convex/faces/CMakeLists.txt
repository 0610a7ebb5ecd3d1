target_sources(abut PRIVATE fixed_manifold.cpp projection.cpp)
