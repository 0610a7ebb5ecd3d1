target_sources(abut PRIVATE point_cloud.cpp voxels.cpp)
