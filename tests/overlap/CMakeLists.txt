abut_add_test(overlap exit_test.cpp overlap_test.cpp)
