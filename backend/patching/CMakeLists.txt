rankdbg_library(rankdbg_patching USES rankdbg_filters Zydis::Zydis)
