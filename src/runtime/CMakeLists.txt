target_sources(abut PRIVATE error.cpp parallel.cpp version.cpp)

set_source_files_properties(version.cpp TARGET_DIRECTORY abut PROPERTIES
  COMPILE_DEFINITIONS ABUT_VERSION="${PROJECT_VERSION}")

if(ABUT_WITH_TBB)
  abut_find_dependency(TBB QUIET GLOBAL)
endif()
if(ABUT_WITH_TBB AND TBB_FOUND)
  abut_find_dependency(Threads REQUIRED GLOBAL)
  target_link_libraries(abut PRIVATE TBB::tbb Threads::Threads)
  set_source_files_properties(parallel.cpp TARGET_DIRECTORY abut PROPERTIES
    COMPILE_DEFINITIONS ABUT_WITH_TBB)
else()
  message(STATUS "abut: without oneTBB, everything runs on the calling thread")
endif()
