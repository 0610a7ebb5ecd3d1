set(ABUT_PEERS "" CACHE PATH "A conda-forge environment with Coal, FCL and Jolt")

# abut_add_benchmark(NAME [MODULE] SOURCES...) makes bench_NAME, which only `./dev bench` builds.
# A script loads a MODULE, so that both languages are timed in one process, turn by turn.
# The peers are linked by path, so that their environment replaces none of our own dependencies.
function(abut_add_benchmark name)
  if("MODULE" IN_LIST ARGN)
    add_library(bench_${name} EXCLUDE_FROM_ALL ${ARGN})
  else()
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${ARGN})
  endif()
  abut_configure_target(bench_${name})
  set_target_properties(bench_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(bench_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/bench)
  target_include_directories(bench_${name} SYSTEM PRIVATE
    ${ABUT_PEERS}/include ${ABUT_PEERS}/include/eigen3)
  target_link_directories(bench_${name} PRIVATE ${ABUT_PEERS}/lib)
  target_link_libraries(bench_${name} PRIVATE abut::abut)
endfunction()

# Jolt's algorithms are in its headers, so they get the settings that its package asks for,
# less the profiler and the renderer, which the packaged library is built without.
function(abut_compile_as_jolt source)
  find_package(Jolt CONFIG REQUIRED PATHS ${ABUT_PEERS} NO_DEFAULT_PATH)
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  get_target_property(options Jolt::Jolt INTERFACE_COMPILE_OPTIONS)
  list(FILTER definitions EXCLUDE REGEX "PROFILE|DEBUG_RENDERER")
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS "${definitions}"
    COMPILE_OPTIONS "${options};-O3")
endfunction()

add_subdirectory(cad)
add_subdirectory(wide)
add_subdirectory(convex)
add_subdirectory(mesh)
add_subdirectory(files)
add_subdirectory(fixed)
add_subdirectory(scene)
add_subdirectory(awkward)
add_subdirectory(python)
add_subdirectory(sim)
