rankdbg_library(rankdbg_symbols
    SOURCES activation.cpp binary.cpp catalogue.cpp die.cpp elf_file.cpp location.cpp modules.cpp program.cpp
            scope.cpp stack_value.cpp type.cpp
            callbacks.cpp declarations.cpp fortran_source.cpp generic_names.cpp jumps.cpp line_runs.cpp line_table.cpp
            procedure_outline.cpp statement_map.cpp
    USES rankdbg_syntax PkgConfig::libdw)
