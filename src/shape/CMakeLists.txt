target_sources(abut PRIVATE
  core.cpp
  hull.cpp
  mesh_hull.cpp
  point_set.cpp
  polytope.cpp
  quickhull.cpp
  shape.cpp
)
