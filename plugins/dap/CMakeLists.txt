rankdbg_library(rankdbg_dap USES rankdbg_io rankdbg_command_syntax rankdbg_present)
rankdbg_program(rankdbg-dap SOURCES main.cpp USES rankdbg_dap)
