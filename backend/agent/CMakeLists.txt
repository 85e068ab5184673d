rankdbg_library(rankdbg_agent
    SOURCES call_records.cpp call_sampling.cpp
            breakpoints.cpp change_reporter.cpp debugged_rank.cpp debugged_rank_run.cpp door.cpp evaluator.cpp expression.cpp
            inspection.cpp node.cpp output_relay.cpp rank_search.cpp relay_process.cpp shared_gdb.cpp shared_types.cpp
            stack.cpp stepper.cpp surroundings.cpp survey.cpp threads.cpp
            array_queries.cpp array_reader.cpp c_scope.cpp crashes.cpp debugged_rank_judge.cpp designator.cpp
            expansion.cpp fortran_names.cpp fortran_scope.cpp raw_gdb.cpp scope.cpp tally.cpp
            thread_list.cpp traps.cpp unwinding.cpp value_printer.cpp
            gdb_settings.cpp listing_queries.cpp module_queries.cpp relative_listing.cpp
            breakpoint_sites.cpp callback_breakpoints.cpp placement.cpp
            gdb_expression.cpp gdb_operators.cpp gdb_value_text.cpp gdb_value_writer.cpp
    USES rankdbg_symbols rankdbg_mi rankdbg_wire rankdbg_handshake)
rankdbg_program(rankdbg-agent SOURCES main.cpp USES rankdbg_agent)
