abut_add_test(body mesh_shape_test.cpp probes_test.cpp proximity_test.cpp)
