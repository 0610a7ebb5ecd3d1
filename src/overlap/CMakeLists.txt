target_sources(abut PRIVATE
  clashing_pieces.cpp common_region.cpp depth_field.cpp exit_search.cpp inner_piece.cpp
  intrusion.cpp meeting.cpp minimax.cpp obstacle.cpp overlap.cpp proximity.cpp shape_skins.cpp
  skin.cpp)
