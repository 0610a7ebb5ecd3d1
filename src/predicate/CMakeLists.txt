target_sources(abut PRIVATE
  orientation.cpp predicates.cpp ray_crossing.cpp triangle_intersection.cpp triangle_relation.cpp)
