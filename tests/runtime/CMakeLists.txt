abut_add_test(runtime batches_test.cpp cancel_test.cpp host_threads_test.cpp workspace_test.cpp)
target_link_libraries(runtime_tests PRIVATE TBB::tbb)
