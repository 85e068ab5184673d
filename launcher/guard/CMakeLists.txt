rankdbg_library(rankdbg_guard USES rankdbg_scheduler rankdbg_api)
rankdbg_program(rankdbg-guard SOURCES main.cpp USES rankdbg_guard)
