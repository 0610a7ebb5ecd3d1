target_sources(abut PRIVATE curve_grids.cpp curve_pairs.cpp curve_points.cpp curve_sweep.cpp)
target_sources(abut PRIVATE cell_map.cpp region.cpp stretches.cpp windings.cpp)
