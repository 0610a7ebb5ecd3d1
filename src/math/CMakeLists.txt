target_sources(abut PRIVATE checks.cpp pose.cpp pose2.cpp principal_axes.cpp trigonometry.cpp)
target_sources(abut PRIVATE checks.cpp pose.cpp pose2.cpp trigonometry.cpp)
target_sources(abut PRIVATE fixed_geometry.cpp)
