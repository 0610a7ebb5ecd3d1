target_sources(abut PRIVATE advance.cpp first_contact.cpp holes.cpp moves_into.cpp path.cpp spin_bound.cpp body_part.cpp)
target_sources(abut PRIVATE fixed_cast.cpp fixed_impact.cpp)
