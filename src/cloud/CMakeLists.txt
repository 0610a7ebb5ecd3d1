target_sources(abut PRIVATE display.cpp point_cloud.cpp voxels.cpp)
