target_sources(abut PRIVATE
  cast_ray.cpp)
