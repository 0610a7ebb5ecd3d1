target_sources(abut PRIVATE fixed_manifold.cpp patch_contact.cpp patch_data.cpp projection.cpp)
