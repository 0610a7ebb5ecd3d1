abut_add_test(primitive closest_points_test.cpp)
target_link_libraries(primitive_tests PRIVATE gmpxx gmp)
