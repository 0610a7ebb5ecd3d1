abut_add_benchmark(awkward main.cpp jobs.cpp)
target_link_libraries(bench_awkward PRIVATE abut::sim)
