abut_add_test(contact contacts_test.cpp)
