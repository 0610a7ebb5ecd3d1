target_sources(abut PRIVATE
  clashing_pieces.cpp common_region.cpp depth_field.cpp exit_search.cpp facet_pieces.cpp
  inner_piece.cpp intrusion.cpp meeting.cpp minimax.cpp obstacle.cpp opposed_facets.cpp overlap.cpp
  overlapping_pair.cpp proximity.cpp shape_skins.cpp skin.cpp)
