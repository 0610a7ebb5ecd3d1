abut_add_test(sim ground_test.cpp guarantee_test.cpp laws_test.cpp physics_test.cpp world_test.cpp)
target_link_libraries(sim_tests PRIVATE abut::sim)
target_compile_definitions(sim_tests PRIVATE
  ABUT_STATE_SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/state-version-1.abutsim")

# Every simulation scenario for as long as is asked: sim_long_run STEPS SEEDS [SCENARIO [BODIES]].
add_executable(sim_long_run EXCLUDE_FROM_ALL long_run.cpp)
abut_configure_target(sim_long_run)
target_include_directories(sim_long_run PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sim_long_run PRIVATE abut::sim)
