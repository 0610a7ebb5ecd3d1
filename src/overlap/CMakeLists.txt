target_sources(abut PRIVATE
  depth_field.cpp intrusion.cpp meeting.cpp minimax.cpp overlap.cpp skin.cpp)
