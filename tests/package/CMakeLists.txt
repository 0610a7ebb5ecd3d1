# A user's project. tests/package/check builds it against abut in each way that users do.
cmake_minimum_required(VERSION 3.25)
project(abut_user LANGUAGES CXX)

if(ABUT_SOURCE)
  add_subdirectory(${ABUT_SOURCE} abut)
  add_subdirectory(../same_bits same_bits)
else()
  find_package(abut 0.1 QUIET COMPONENTS io telepathy)
  if(abut_FOUND)
    message(FATAL_ERROR "abut claims a component that it lacks")
  endif()
  find_package(abut 0.1 REQUIRED COMPONENTS io OPTIONAL_COMPONENTS sim telepathy)
  if(NOT abut_sim_FOUND OR abut_telepathy_FOUND)
    message(FATAL_ERROR "abut is wrong about its optional components")
  endif()
endif()

add_executable(user main.cpp)
target_link_libraries(user PRIVATE abut::abut abut::io)
# The host's arithmetic, flush-to-zero included, must not reach abut's answers.
target_compile_options(user PRIVATE -ffast-math)
target_link_options(user PRIVATE -ffast-math)
