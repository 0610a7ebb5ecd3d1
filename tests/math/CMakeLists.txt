abut_add_test(math pose_test.cpp)
