rankdbg_library(rankdbg_agent USES rankdbg_patching rankdbg_mi rankdbg_wire rankdbg_runs Boost::context)
rankdbg_program(rankdbg-agent SOURCES main.cpp USES rankdbg_agent)
