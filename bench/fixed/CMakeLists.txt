abut_add_benchmark(fixed main.cpp upright.cpp worlds.cpp ../../tests/convex/fixed_pairs.cpp)
target_link_libraries(bench_fixed PRIVATE convex_scenes)
