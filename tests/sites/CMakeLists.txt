if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(site_tests
    SOURCES attach_test.cpp container_test.cpp leak_test.cpp local_test.cpp other_mpi_test.cpp preparation_test.cpp
            remote_test.cpp resources_test.cpp saved_run_test.cpp scheduled_test.cpp wrapper_test.cpp
    USES rankdbg_test_support rankdbg_test_cluster rankdbg_wire)
