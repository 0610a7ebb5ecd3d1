add_library(convex_checks OBJECT fixed_pairs.cpp random_pairs.cpp witness_check.cpp)
abut_configure_target(convex_checks)
target_include_directories(convex_checks PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(convex_checks PUBLIC abut::abut)

abut_add_test(convex cell_search_test.cpp ellipsoid_test.cpp estimate_test.cpp filter_test.cpp
  proximity_test.cpp upright_test.cpp ../support/allocations.cpp)
target_link_libraries(convex_tests PRIVATE convex_checks)

add_executable(convex_stress stress.cpp)
abut_configure_target(convex_stress)
target_link_libraries(convex_stress PRIVATE convex_checks)
add_test(NAME convex_stress COMMAND convex_stress 50000)
