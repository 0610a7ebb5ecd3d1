target_sources(abut PRIVATE bracket.cpp depth.cpp gjk.cpp smooth_pair.cpp smooth_sign.cpp)
