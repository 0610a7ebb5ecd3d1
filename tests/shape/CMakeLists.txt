abut_add_test(shape hull_test.cpp shape_test.cpp)
