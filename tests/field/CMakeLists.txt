abut_add_test(field grids_test.cpp mass_test.cpp)
