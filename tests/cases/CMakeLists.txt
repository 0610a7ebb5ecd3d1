# abut_add_cases(NAME [FLAG]) judges `abut query` by NAME.jsonl.
function(abut_add_cases name)
  add_test(NAME cases_${name} COMMAND Python3::Interpreter
    ${PROJECT_SOURCE_DIR}/tests/oracle/check_cases.py ${ARGN}
    ${CMAKE_CURRENT_SOURCE_DIR}/${name}.jsonl -- $<TARGET_FILE:abut_cli> query ${ARGN})
endfunction()

abut_add_cases(reported)
abut_add_cases(convex)
abut_add_cases(fixed --fixed)
