target_sources(abut PRIVATE patch_contact.cpp patch_data.cpp projection.cpp)
