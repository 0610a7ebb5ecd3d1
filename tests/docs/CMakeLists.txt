file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT examples.cpp DEPENDS manual.py ${pages}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual.py examples.cpp)
add_executable(docs_examples examples.cpp)
abut_configure_target(docs_examples)
target_compile_options(docs_examples PRIVATE -O0 -Wno-unused)
target_link_libraries(docs_examples PRIVATE abut::io abut::robot abut::sim)

# The examples read from examples/, and what they write stays here.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${CMAKE_CURRENT_BINARY_DIR}/examples SYMBOLIC)
add_test(NAME docs_examples COMMAND docs_examples)
add_test(NAME docs_manual COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
