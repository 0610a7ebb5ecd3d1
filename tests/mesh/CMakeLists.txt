abut_add_test(mesh distance_test.cpp mesh_test.cpp tie_bounds_test.cpp tree_test.cpp)
target_link_libraries(mesh_tests PRIVATE abut::io hwy::hwy)
target_compile_definitions(mesh_tests PRIVATE ABUT_SAMPLE_MESHES="${ABUT_SAMPLE_MESHES}")
