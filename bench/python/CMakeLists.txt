abut_add_benchmark(python MODULE main.cpp)
target_link_libraries(bench_python PRIVATE abut::io)
