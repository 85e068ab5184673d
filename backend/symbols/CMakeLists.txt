rankdbg_library(rankdbg_symbols
    SOURCES binary.cpp die.cpp elf_file.cpp program.cpp
    USES rankdbg_syntax PkgConfig::libdw)
