find_package(CLI11 QUIET)
abut_require("${CLI11_FOUND}" CLI11 libcli11-dev)
find_package(PNG QUIET)
abut_require("${PNG_FOUND}" libpng libpng-dev)
find_package(Boost CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(abut_cli
  baseline.cpp
  clash.cpp
  clash_documents.cpp
  clash_output.cpp
  csv.cpp
  distance.cpp
  distance_output.cpp
  export.cpp
  field.cpp
  field_files.cpp
  glb.cpp
  info.cpp
  main.cpp
  model.cpp
  output.cpp
  pair_rules.cpp
  parser.cpp
  progress.cpp
  query.cpp
  query_answer.cpp
  query_lines.cpp
  robot.cpp
  simulate.cpp
  simulate_output.cpp
  sweep.cpp
  trajectory.cpp
  values.cpp
)
abut_configure_target(abut_cli)
target_include_directories(abut_cli SYSTEM PRIVATE ${ABUT_UTFCPP_INCLUDE_DIR})
target_link_libraries(abut_cli PRIVATE abut::io abut::robot abut::sim CLI11::CLI11 fmt::fmt
  FastFloat::fast_float nlohmann_json::nlohmann_json PNG::PNG Boost::headers)
abut_reads_cad(abut_cli)

file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(abut_cli PROPERTIES
  OUTPUT_NAME abut
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH "$ORIGIN;$ORIGIN/${libraries_from_program}")

# CLI11 runs once, for a millisecond, and compiles in half the time unoptimised.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(ABUT_INSTALL)
  install(TARGETS abut_cli)
endif()
