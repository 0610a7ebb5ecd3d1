abut_add_test(scene scene_test.cpp)
