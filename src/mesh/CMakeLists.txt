target_sources(abut PRIVATE fixed_mesh.cpp mesh.cpp mesh_bounds.cpp mesh_distance.cpp
  nearby_facets.cpp search_memory.cpp self_search.cpp submesh.cpp)
