target_sources(abut PRIVATE checks.cpp fixed_geometry.cpp pose.cpp pose2.cpp principal_axes.cpp
  trigonometry.cpp)
