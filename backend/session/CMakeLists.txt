rankdbg_library(rankdbg_session
    SOURCES attach_route.cpp attachment.cpp contact_setup.cpp doctor.cpp engine_start.cpp input_feed.cpp
            hang_watch.cpp time_left.cpp commands/job.cpp
            breakpoint_list.cpp fleet.cpp job.cpp launch_line.cpp output_mixer.cpp rank_names.cpp rank_table.cpp
            request_limits.cpp roll_call.cpp run_control.cpp session.cpp source_reader.cpp waiter.cpp watches.cpp engine.cpp
            commands/breakpoints.cpp commands/completion.cpp commands/hangs.cpp commands/looking.cpp commands/ranks.cpp
            commands/running.cpp commands/sources.cpp
            array_file.cpp failures.cpp line_merger.cpp trace_log.cpp commands/data.cpp
            commands/raw_gdb.cpp core_list.cpp borrowing.cpp run_control_hold.cpp snapshot_taker.cpp
            source_finder.cpp commands/array_comparison.cpp commands/backtrace.cpp commands/breakpoint_sets.cpp
            commands/calls.cpp commands/gdb_settings.cpp commands/source_paths.cpp commands/symbols.cpp
    USES rankdbg_syntax rankdbg_diagnosis rankdbg_wire rankdbg_guard rankdbg_handshake)
