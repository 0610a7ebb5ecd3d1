abut_add_test(overlap overlap_test.cpp)
