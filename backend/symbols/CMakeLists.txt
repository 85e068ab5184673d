rankdbg_library(rankdbg_symbols USES rankdbg_syntax PkgConfig::libdw)
