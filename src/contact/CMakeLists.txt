target_sources(abut PRIVATE contacts.cpp mesh_exits.cpp piece_contacts.cpp seams.cpp)
target_sources(abut PRIVATE fixed_contacts.cpp)
