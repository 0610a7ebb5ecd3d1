abut_add_benchmark(awkward main.cpp)
