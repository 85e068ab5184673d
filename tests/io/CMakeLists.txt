rankdbg_test(io_tests SOURCES loop_test.cpp system_test.cpp USES rankdbg_io)
