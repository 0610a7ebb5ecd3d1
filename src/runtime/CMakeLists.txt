target_sources(abut PRIVATE cancel.cpp error.cpp parallel.cpp pool.cpp version.cpp workspace.cpp)

set_source_files_properties(version.cpp TARGET_DIRECTORY abut PROPERTIES
  COMPILE_DEFINITIONS ABUT_VERSION="${PROJECT_VERSION}")
abut_find_dependency(TBB 2021.6 QUIET GLOBAL)
abut_require("${TBB_FOUND}" "oneTBB 2021.6 or later" libtbb-dev)
abut_find_dependency(Threads REQUIRED GLOBAL)
target_link_libraries(abut PRIVATE TBB::tbb Threads::Threads)
