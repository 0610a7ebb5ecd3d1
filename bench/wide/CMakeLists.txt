abut_add_benchmark(wide main.cpp)
target_link_libraries(bench_wide PRIVATE abut::io abut::c)
