abut_add_benchmark(convex
  cases.cpp
  coal_engine.cpp
  engine.cpp
  exact_report.cpp
  jolt_engine.cpp
  main.cpp
  scenes.cpp
  speed_report.cpp
  ${PROJECT_SOURCE_DIR}/tests/convex/random_pairs.cpp
)
target_link_libraries(bench_convex PRIVATE coal Jolt)
target_compile_definitions(bench_convex PRIVATE
  ABUT_CASES="${PROJECT_SOURCE_DIR}/tests/cases/convex.jsonl")

# Jolt's algorithms are in its headers, so they get the settings that its package asks for,
# less the profiler and the renderer, which the packaged library is built without.
find_package(Jolt CONFIG REQUIRED PATHS ${ABUT_PEERS} NO_DEFAULT_PATH)
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
get_target_property(jolt_options Jolt::Jolt INTERFACE_COMPILE_OPTIONS)
list(FILTER jolt_definitions EXCLUDE REGEX "PROFILE|DEBUG_RENDERER")
set_source_files_properties(jolt_engine.cpp PROPERTIES
  COMPILE_DEFINITIONS "${jolt_definitions}"
  COMPILE_OPTIONS "${jolt_options};-O3")
