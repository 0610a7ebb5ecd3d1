# abut_add_example(NAME PATTERN) builds NAME.cpp, and tests that its output matches.
function(abut_add_example name pattern)
  add_executable(example_${name} ${name}.cpp)
  abut_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE abut::abut abut::io)
  add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

abut_add_example(mesh_queries "9 apart.*they touch.7 5 3 on the way")
abut_add_example(convex_queries "distance -0.050.*standing on 4 points.*floor along .0.000, 1.000")
abut_add_example(lockstep "in step .* 3967af6f0279ed20")
