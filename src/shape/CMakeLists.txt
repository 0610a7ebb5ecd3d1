target_sources(abut PRIVATE
  bounding.cpp
  box_fit.cpp
  core.cpp
  fixed_points.cpp
  fixed_shape.cpp
  hull.cpp
  mesh_hull.cpp
  point_set.cpp
  polytope.cpp
  quickhull.cpp
  shape.cpp
  tessellate.cpp
  topology.cpp
)
