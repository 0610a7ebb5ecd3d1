abut_add_test(fixed fixed64_test.cpp geometry_test.cpp manifold_test.cpp ../support/allocations.cpp)
target_link_libraries(fixed_tests PRIVATE gmpxx gmp)
target_sources(fixed_tests PRIVATE mesh_test.cpp ray_test.cpp scene_test.cpp)
