abut_add_test(curve curve_test.cpp)
