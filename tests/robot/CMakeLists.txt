abut_add_test(robot cloud_test.cpp robot_test.cpp)
target_link_libraries(robot_tests PRIVATE abut::robot)
