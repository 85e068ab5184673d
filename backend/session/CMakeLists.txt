rankdbg_library(rankdbg_session
    USES rankdbg_command_syntax rankdbg_present rankdbg_diagnosis rankdbg_wire rankdbg_guard)
