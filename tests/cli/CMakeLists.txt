foreach(seed 0 1)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/mesh-files-${seed})
  add_test(NAME make_mesh_files_${seed} COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/make_mesh_files.py ${folder} --seed ${seed})
  add_test(NAME mesh_files_${seed} COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/check_mesh_files.py ${folder} -- $<TARGET_FILE:abut_cli>)
  set_tests_properties(make_mesh_files_${seed} PROPERTIES FIXTURES_SETUP mesh_files_${seed})
  set_tests_properties(mesh_files_${seed} PROPERTIES FIXTURES_REQUIRED mesh_files_${seed})
endforeach()

add_test(NAME scene_format_files COMMAND Python3::Interpreter
  ${CMAKE_CURRENT_SOURCE_DIR}/check_mesh_files.py ${CMAKE_CURRENT_SOURCE_DIR}/scene-formats
  -- $<TARGET_FILE:abut_cli>)

set(modules clash commands export limits query scene_files scene_formats simulate sweep transfers)
list(APPEND modules clash_rules field)
if(TARGET abut_cad)
  list(APPEND modules cad)
endif()
foreach(module IN LISTS modules)
  add_test(NAME cli_${module}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${module}.py)
  set_tests_properties(cli_${module} PROPERTIES ENVIRONMENT ABUT=$<TARGET_FILE:abut_cli>)
endforeach()
