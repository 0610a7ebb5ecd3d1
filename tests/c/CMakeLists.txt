enable_language(C)
find_package(Threads REQUIRED)

add_executable(c_tests interface_test.c)
set_target_properties(c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(c_tests PRIVATE -O0 -Wall -Wextra -pedantic-errors -Wstrict-prototypes)
target_link_libraries(c_tests PRIVATE abut::c Threads::Threads)
add_test(NAME c COMMAND c_tests ${PROJECT_SOURCE_DIR}/examples)
