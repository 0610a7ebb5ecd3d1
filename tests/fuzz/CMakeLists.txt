# With ABUT_LIBFUZZER, which the preset `fuzz` sets, the program fuzzes. Otherwise it replays seeds.
add_executable(fuzz_readers targets.cpp $<IF:$<BOOL:${ABUT_LIBFUZZER}>,fuzzer.cpp,replay.cpp>)
abut_configure_target(fuzz_readers)
target_include_directories(fuzz_readers PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(fuzz_readers SYSTEM PRIVATE ${ABUT_UTFCPP_INCLUDE_DIR})
target_compile_options(fuzz_readers PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(fuzz_readers PRIVATE abut::io abut::sim)
target_link_libraries(fuzz_readers PRIVATE ${ABUT_ZIP_AND_ICU_LINK_LIBRARIES})
target_include_directories(fuzz_readers SYSTEM PRIVATE ${ABUT_ZIP_AND_ICU_INCLUDE_DIRS})

if(ABUT_LIBFUZZER)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
  # Clang takes many minutes to optimise the vector code once it is instrumented.
  set(vector_code box_fit.cpp box_sweep.cpp pair_search.cpp ray_search.cpp)
  list(TRANSFORM vector_code PREPEND ${PROJECT_SOURCE_DIR}/src/tree/)
  set_source_files_properties(${vector_code} TARGET_DIRECTORY abut PROPERTIES COMPILE_OPTIONS -O0)
else()
  set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
  add_test(NAME make_fuzz_seeds
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/make_seeds.py ${seeds})
  add_test(NAME fuzz_seeds COMMAND fuzz_readers ${seeds})
  set_tests_properties(make_fuzz_seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
  set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
endif()
