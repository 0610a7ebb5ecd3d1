target_sources(abut PRIVATE
  balls.cpp body.cpp mesh_shape.cpp points.cpp proximity.cpp separation.cpp shape_pair.cpp
  surfaces.cpp touching_normal.cpp hole_cells.cpp)
target_sources(abut PRIVATE exact_gap.cpp fixed_pair.cpp fixed_pieces.cpp)
