# Headers alone, which need no library: every rank loads the code that includes them.
add_library(rankdbg_rank_abi INTERFACE)
target_include_directories(rankdbg_rank_abi INTERFACE ${PROJECT_SOURCE_DIR}/common)
