abut_add_test(exact big_float_test.cpp double_stage_test.cpp fixed_stage_test.cpp real_test.cpp
  ../support/allocations.cpp)
find_package(Threads REQUIRED)
target_link_libraries(exact_tests PRIVATE convex_checks gmpxx gmp Threads::Threads)
