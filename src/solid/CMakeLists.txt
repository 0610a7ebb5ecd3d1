target_sources(abut PRIVATE
  bodies.cpp border.cpp cavities.cpp contact_search.cpp holes.cpp outer_surface.cpp
  placed_solid.cpp relation.cpp seams.cpp shells.cpp solid.cpp)
