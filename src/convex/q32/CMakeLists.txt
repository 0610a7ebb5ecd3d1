target_sources(abut PRIVATE contact.cpp exact_contact.cpp filter.cpp manifold.cpp stationary.cpp
  touch.cpp)
