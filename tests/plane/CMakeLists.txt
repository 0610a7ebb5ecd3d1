abut_add_test(plane plane_test.cpp)
