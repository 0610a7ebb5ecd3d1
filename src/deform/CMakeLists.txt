target_sources(abut PRIVATE
  contact_time.cpp exact_time.cpp safe_step.cpp self_intersections.cpp swept_mesh.cpp
  time_filter.cpp)
