target_sources(abut PRIVATE
  facet_cells.cpp orientation.cpp predicates.cpp rational_point.cpp
  ray_crossing.cpp ray_triangle.cpp triangle_intersection.cpp triangle_relation.cpp)
