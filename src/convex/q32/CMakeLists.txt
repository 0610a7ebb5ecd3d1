target_sources(abut PRIVATE contact.cpp filter.cpp manifold.cpp stationary.cpp touch.cpp upright.cpp)
