# What this benchmark shares with the fixed-point one.
set(shared cases.cpp engine.cpp scenes.cpp)
list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
find_package(fmt REQUIRED)
add_library(convex_scenes INTERFACE)
target_sources(convex_scenes INTERFACE ${shared})
target_compile_definitions(convex_scenes INTERFACE ABUT_CASES="${PROJECT_SOURCE_DIR}/tests/cases/")
target_link_libraries(convex_scenes INTERFACE abut::io fmt::fmt-header-only)

abut_add_benchmark(convex coal_engine.cpp exact_report.cpp jolt_engine.cpp large_report.cpp main.cpp
  speed_report.cpp ../../tests/convex/fixed_pairs.cpp ../../tests/convex/random_pairs.cpp)
target_link_libraries(bench_convex PRIVATE convex_scenes coal Jolt)

abut_add_benchmark(batch MODULE batch_peers.cpp coal_engine.cpp jolt_engine.cpp)
target_link_libraries(bench_batch PRIVATE convex_scenes coal Jolt)

abut_compile_as_jolt(jolt_engine.cpp)
