target_sources(abut PRIVATE
  mesh.cpp mesh_distance.cpp nearby_facets.cpp search_memory.cpp submesh.cpp)
target_sources(abut PRIVATE fixed_mesh.cpp self_search.cpp)
