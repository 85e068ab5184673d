rankdbg_test(client_tests SOURCES client_test.cpp decoder_test.cpp job_test.cpp USES rankdbg_client LABELS unit)
