target_sources(abut PRIVATE bounds_tree.cpp box_fit.cpp box_sweep.cpp box_tree.cpp closest_pair.cpp
  flat_leaves.cpp height_bound.cpp hull_bound.cpp leaf_filter.cpp pair_frame.cpp pair_search.cpp
  partition.cpp probe_search.cpp ray_search.cpp refit.cpp seen_hull.cpp taper.cpp tie_search.cpp
  wave_search.cpp)
