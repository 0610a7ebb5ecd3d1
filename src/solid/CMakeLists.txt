target_sources(abut PRIVATE
  bodies.cpp border.cpp cavities.cpp holes.cpp outer_surface.cpp placed_solid.cpp
  relation.cpp seams.cpp shells.cpp solid.cpp)
