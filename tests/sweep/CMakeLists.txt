abut_add_test(sweep sampling_test.cpp worked_test.cpp)
