rankdbg_library(rankdbg_mi
    SOURCES command.cpp connection.cpp decode.cpp gdb.cpp gdb_breakpoints.cpp gdb_children.cpp gdb_data.cpp
            gdb_listings.cpp places.cpp record.cpp
    USES rankdbg_model rankdbg_io)
