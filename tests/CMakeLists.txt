find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# abut_add_test(NAME SOURCES...) makes the program NAME_tests, which may include private headers.
function(abut_add_test name)
  add_executable(${name}_tests ${ARGN})
  abut_configure_target(${name}_tests)
  target_include_directories(${name}_tests PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  # Test code compiles twice as fast at -O1, and the library under test is not affected.
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name}_tests PRIVATE abut::abut GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

add_subdirectory(math)
add_subdirectory(predicate)
add_subdirectory(primitive)
add_subdirectory(curve)
add_subdirectory(mesh)
add_subdirectory(shape)
add_subdirectory(fixed)
if(TARGET abut_io)
  add_subdirectory(io)
endif()
if(TARGET abut_cli)
  add_subdirectory(cli)
endif()
