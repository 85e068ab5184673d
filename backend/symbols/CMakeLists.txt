rankdbg_library(rankdbg_symbols
    SOURCES activation.cpp binary.cpp catalogue.cpp die.cpp elf_file.cpp location.cpp modules.cpp program.cpp
            scope.cpp stack_value.cpp type.cpp
    USES rankdbg_syntax PkgConfig::libdw)
