rankdbg_library(rankdbg_guard
    SOURCES batch_job.cpp guard.cpp job_reporter.cpp ledger.cpp ledger_entry.cpp local_job.cpp messages.cpp
            session_link.cpp
    USES rankdbg_scheduler)
rankdbg_program(rankdbg-guard SOURCES main.cpp USES rankdbg_guard)
