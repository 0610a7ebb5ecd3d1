target_sources(abut PRIVATE advance.cpp first_contact.cpp path.cpp body_part.cpp)
