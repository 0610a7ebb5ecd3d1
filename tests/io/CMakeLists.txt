abut_add_test(io mesh_file_test.cpp polygon_test.cpp table_test.cpp)
target_link_libraries(io_tests PRIVATE abut::io)
