target_sources(abut_io PRIVATE
  assembly.cpp cad_file.cpp faceted_part.cpp find_clashes.cpp ifc.cpp judge_pair.cpp picture.cpp)
target_link_libraries(abut_io PRIVATE ${CMAKE_DL_LIBS})
if(BUILD_SHARED_LIBS)
  abut_reads_cad(abut_io)
endif()
