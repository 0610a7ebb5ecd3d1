target_sources(abut PRIVATE bodies.cpp mesh.cpp mesh_distance.cpp shells.cpp submesh.cpp weld.cpp)
