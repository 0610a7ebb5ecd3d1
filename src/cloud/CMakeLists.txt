target_sources(abut PRIVATE bounds_tree.cpp point_cloud.cpp voxels.cpp)
