rankdbg_library(rankdbg_values USES rankdbg_symbols rankdbg_api)
# A fused multiply-add would round otherwise than the program's own separate steps.
target_compile_options(rankdbg_values PRIVATE -ffp-contract=off)
