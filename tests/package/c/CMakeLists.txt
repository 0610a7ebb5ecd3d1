# A user's project in C and Fortran. tests/package/check builds it against each installed abut.
cmake_minimum_required(VERSION 3.25)
project(abut_c_user LANGUAGES C Fortran)

# A static abut needs the C++ runtime.
if(ABUT_IS_STATIC)
  enable_language(CXX)
endif()
find_package(abut 0.1 REQUIRED COMPONENTS c fortran)
find_package(Threads REQUIRED)

add_executable(user ../../c/interface_test.c)
target_link_libraries(user PRIVATE abut::c Threads::Threads)

add_executable(fortran_user ../../../examples/moving_bodies.f90)
target_link_libraries(fortran_user PRIVATE abut::fortran)
