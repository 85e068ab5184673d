rankdbg_library(rankdbg_agent
    SOURCES breakpoint_sites.cpp breakpoints.cpp call_records.cpp call_sampling.cpp callback_breakpoints.cpp
            change_reporter.cpp crashes.cpp debugged_rank.cpp debugged_rank_judge.cpp debugged_rank_run.cpp door.cpp
            gdb_expression.cpp gdb_operators.cpp gdb_settings.cpp gdb_value_text.cpp gdb_value_writer.cpp
            inspection.cpp listing_queries.cpp node.cpp output_relay.cpp placement.cpp rank_search.cpp raw_gdb.cpp
            relative_listing.cpp relay_process.cpp shared_gdb.cpp stack.cpp stepper.cpp surroundings.cpp survey.cpp
            thread_list.cpp threads.cpp traps.cpp unwinding.cpp
            evaluation/array_queries.cpp evaluation/c_array.cpp evaluation/c_frame.cpp evaluation/evaluator.cpp
            evaluation/expansion.cpp evaluation/fiber.cpp evaluation/fortran_frame.cpp evaluation/gdb_frame.cpp
            evaluation/module_queries.cpp evaluation/rank_memory.cpp evaluation/user_variables.cpp
            evaluation/value_queries.cpp
    USES rankdbg_values rankdbg_mi rankdbg_wire rankdbg_handshake Boost::context)
rankdbg_program(rankdbg-agent SOURCES main.cpp USES rankdbg_agent)
