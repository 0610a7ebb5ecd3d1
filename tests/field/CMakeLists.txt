abut_add_test(field grids_test.cpp mass_test.cpp point_distance_test.cpp)
