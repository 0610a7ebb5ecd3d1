set(ABUT_PEERS "" CACHE PATH "A conda-forge environment with Coal, FCL and Jolt")

# abut_add_benchmark(NAME SOURCES...) makes bench_NAME, which only `./dev bench NAME` builds.
# The peers are linked by path, so that their environment replaces none of our own dependencies.
function(abut_add_benchmark name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${ARGN})
  abut_configure_target(bench_${name})
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(bench_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/bench)
  target_include_directories(bench_${name} SYSTEM PRIVATE
    ${ABUT_PEERS}/include ${ABUT_PEERS}/include/eigen3)
  target_link_directories(bench_${name} PRIVATE ${ABUT_PEERS}/lib)
  target_link_libraries(bench_${name} PRIVATE abut::abut)
endfunction()
add_subdirectory(convex)
add_subdirectory(mesh)
add_subdirectory(fixed)
add_subdirectory(scene)
add_subdirectory(awkward)
add_subdirectory(python)
