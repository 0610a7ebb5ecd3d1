target_sources(abut PRIVATE checks.cpp pose.cpp pose2.cpp trigonometry.cpp)
