find_package(assimp QUIET)
foreach(package fmt Boost)
  find_package(${package} CONFIG REQUIRED)
endforeach()
if(assimp_FOUND)
  abut_add_benchmark(files main.cpp writers.cpp)
  # Its peer is Debian's.
  set_target_properties(bench_files PROPERTIES LINK_DIRECTORIES "")
  target_link_libraries(bench_files PRIVATE abut::io assimp::assimp fmt::fmt
    Boost::headers ${ABUT_ZIP_AND_ICU_LINK_LIBRARIES})
endif()
