target_sources(abut PRIVATE
  bodies.cpp body.cpp grazing.cpp mesh.cpp mesh_distance.cpp mesh_shape.cpp probes.cpp
  nearby_facets.cpp search_memory.cpp separation.cpp shells.cpp solid.cpp solid_relation.cpp submesh.cpp)
