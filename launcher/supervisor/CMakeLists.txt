rankdbg_program(rankdbg-job SOURCES forwarding.cpp main.cpp supervisor.cpp USES rankdbg_wire)
rankdbg_batch(rankdbg-job)
target_include_directories(rankdbg-job PRIVATE ${PROJECT_SOURCE_DIR}/launcher)
