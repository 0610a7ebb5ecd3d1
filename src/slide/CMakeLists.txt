target_sources(abut PRIVATE double_slide.cpp fixed_slide.cpp planes.cpp recovery.cpp slider.cpp surroundings.cpp)
