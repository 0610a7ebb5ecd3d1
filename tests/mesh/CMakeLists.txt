abut_add_test(mesh bodies_test.cpp distance_test.cpp mesh_test.cpp)
