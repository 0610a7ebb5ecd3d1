target_sources(abut PRIVATE
  orientation.cpp predicates.cpp triangle_intersection.cpp triangle_relation.cpp)
