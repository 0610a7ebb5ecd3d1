abut_add_test(solid bodies_test.cpp inside_test.cpp solid_test.cpp)
