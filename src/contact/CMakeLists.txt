target_sources(abut PRIVATE contacts.cpp mesh_exits.cpp seams.cpp)
