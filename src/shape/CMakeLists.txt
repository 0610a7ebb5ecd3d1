file(GLOB kinds CONFIGURE_DEPENDS kinds/*.cpp)
target_sources(abut PRIVATE ${kinds} bounding.cpp box_fit.cpp core.cpp fixed_points.cpp
  fixed_shape.cpp hull.cpp mesh_hull.cpp polytope.cpp quickhull.cpp shape.cpp
  smooth.cpp tessellate.cpp topology.cpp)
target_sources(abut PRIVATE twin.cpp)
