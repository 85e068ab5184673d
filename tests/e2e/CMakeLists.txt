if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(e2e_tests
    SOURCES browsing_test.cpp control_test.cpp ending_test.cpp front_end_test.cpp launch_test.cpp looking_test.cpp
            protocol_test.cpp
    USES rankdbg_test_support rankdbg_test_cluster)
