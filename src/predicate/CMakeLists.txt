target_sources(abut PRIVATE
  orientation.cpp predicates.cpp ray_crossing.cpp ray_triangle.cpp triangle_intersection.cpp triangle_relation.cpp)
