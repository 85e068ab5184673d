rankdbg_test(control_tests SOURCES fake_rank.cpp runner_test.cpp runner_orders_test.cpp stepper_test.cpp
             stop_policy_test.cpp USES rankdbg_agent rankdbg_session LABELS unit)
