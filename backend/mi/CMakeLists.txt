# GDB gets its Python from the agent, so that no file need be found on the nodes.
set(scripts python/containers.py python/operators.py python/values.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(python "")
foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(APPEND python "${text}")
endforeach()
file(CONFIGURE OUTPUT operators_python.inc CONTENT "R\"python(@python@)python\"\n" @ONLY)

rankdbg_library(rankdbg_mi
    SOURCES command.cpp connection.cpp decode.cpp gdb.cpp gdb_breakpoints.cpp gdb_children.cpp gdb_data.cpp
            gdb_listings.cpp gdb_values.cpp places.cpp record.cpp standard_library.cpp
    USES rankdbg_model rankdbg_io)
set_source_files_properties(gdb_values.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
