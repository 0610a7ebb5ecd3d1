# main.py loads this, so that both languages are timed in one process, turn by turn.
add_library(bench_python MODULE EXCLUDE_FROM_ALL main.cpp)
abut_configure_target(bench_python)
set_target_properties(bench_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(bench_python PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bench_python PRIVATE abut::io)
