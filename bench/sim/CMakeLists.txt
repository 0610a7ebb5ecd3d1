abut_add_benchmark(sim jolt.cpp main.cpp)
target_link_libraries(bench_sim PRIVATE abut::sim Jolt)
abut_compile_as_jolt(jolt.cpp)
