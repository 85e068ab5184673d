rankdbg_test(backend_tests SOURCES parts_test.cpp wire_test.cpp USES rankdbg_agent rankdbg_session)
