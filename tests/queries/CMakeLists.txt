abut_add_test(queries bounding_test.cpp gjk_test.cpp lines_test.cpp manifold_test.cpp patch_test.cpp
   ../support/allocations.cpp)
target_link_libraries(queries_tests PRIVATE convex_checks gmpxx gmp)
