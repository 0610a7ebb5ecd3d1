abut_add_test(deform contact_time_test.cpp refit_test.cpp safe_step_test.cpp
  self_intersections_test.cpp)
target_link_libraries(deform_tests PRIVATE hwy::hwy gmpxx gmp)
