abut_add_test(scene periodic_test.cpp scene_test.cpp)
