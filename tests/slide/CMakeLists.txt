abut_add_test(slide course.cpp geometry_test.cpp limits_test.cpp rough_test.cpp walking_test.cpp
  ../convex/fixed_pairs.cpp)

# Random moves on the rough level for as long as is asked: slide_long_run [MOVES [SEED]].
add_executable(slide_long_run EXCLUDE_FROM_ALL course.cpp long_run.cpp ../convex/fixed_pairs.cpp)
abut_configure_target(slide_long_run)
target_include_directories(slide_long_run PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(slide_long_run PRIVATE abut::abut)
