rankdbg_library(rankdbg_dap
    SOURCES protocol/decode.cpp protocol/encode.cpp protocol/framing.cpp
            adapter.cpp adapter_events.cpp adapter_job.cpp breakpoints.cpp breakpoints_console.cpp
            breakpoint_syntax.cpp editor.cpp frames.cpp job.cpp launch.cpp link.cpp sources.cpp stops.cpp
            handlers/breaking.cpp handlers/console.cpp handlers/ranks.cpp handlers/running.cpp
            handlers/stacks.cpp handlers/variables.cpp handlers/watches.cpp
    USES rankdbg_io)
rankdbg_program(rankdbg-dap SOURCES main.cpp USES rankdbg_dap)
