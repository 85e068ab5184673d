if(TARGET rankdbg_test_support)
    rankdbg_test(scale_tests SOURCES scale_test.cpp USES rankdbg_test_support rankdbg_wire)
    add_dependencies(scale_tests simulated-nodes)
endif()
