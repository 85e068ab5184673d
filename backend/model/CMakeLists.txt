rankdbg_library(rankdbg_model
    SOURCES command_arguments.cpp command_help.cpp command_parser.cpp command_table.cpp data_arguments.cpp
            comparison.cpp format.cpp format_data.cpp remote.cpp
            gdb_arguments.cpp gdb_command_table.cpp gdb_setting_arguments.cpp gdb_words.cpp memory_format.cpp
            printf_format.cpp array_difference.cpp breakpoint_script.cpp
            json_events.cpp json_names.cpp json_requests.cpp mpi_sample.cpp numbers.cpp rank_set.cpp stack_tree.cpp text.cpp
    USES Boost::headers fmt::fmt nlohmann_json::nlohmann_json tl::expected)
target_compile_definitions(rankdbg_model PUBLIC RANKDBG_VERSION="${PROJECT_VERSION}")
