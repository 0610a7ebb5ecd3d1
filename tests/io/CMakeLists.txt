abut_add_test(io mesh_file_test.cpp polygon_test.cpp table_test.cpp)
target_link_libraries(io_tests PRIVATE abut::io)

get_target_property(io_libraries abut_io LINK_LIBRARIES)
if("assimp::assimp" IN_LIST io_libraries)
  target_sources(io_tests PRIVATE child_test.cpp)
  target_link_libraries(io_tests PRIVATE ${CMAKE_DL_LIBS})
endif()
