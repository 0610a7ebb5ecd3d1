cmake_minimum_required(VERSION 3.25)
project(abut VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact distance, contact and depth between bodies")

option(ABUT_BUILD_IO "Build abut::io, the file readers" ON)
option(ABUT_BUILD_CLI "Build the abut program" ${PROJECT_IS_TOP_LEVEL})
option(ABUT_BUILD_TESTS "Build the tests and examples (static library only)" OFF)
option(ABUT_BUILD_BENCHMARKS "Build the benchmarks, which need the peer libraries" OFF)
option(ABUT_WITH_TBB "Run on several threads through oneTBB, if it is found" ON)
option(ABUT_WITH_ASSIMP "Read COLLADA, glTF and 3MF through Assimp, if it is found" ON)
option(ABUT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(ABUT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(src)

if(ABUT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ABUT_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(ABUT_INSTALL)
  include(cmake/install.cmake)
endif()
