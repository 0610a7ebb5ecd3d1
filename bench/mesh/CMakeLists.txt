abut_add_benchmark(mesh main.cpp coal.cpp fcl.cpp ../common/sample_mesh.cpp)
target_compile_definitions(bench_mesh PRIVATE ABUT_SAMPLE_MESHES="${ABUT_SAMPLE_MESHES}")
target_link_libraries(bench_mesh PRIVATE abut::io coal fcl ccd)
