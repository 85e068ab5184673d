rankdbg_library(rankdbg_dap USES rankdbg_client rankdbg_io rankdbg_command_syntax)
rankdbg_program(rankdbg-dap SOURCES main.cpp USES rankdbg_dap)
