target_sources(abut PRIVATE
  cast_ray.cpp)
target_sources(abut PRIVATE fixed_ray_search.cpp)
