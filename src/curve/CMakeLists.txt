target_sources(abut PRIVATE curve.cpp curve_distance.cpp)
