# The ranks load this too, so it needs nothing at run time, and `step` must not walk into it.
find_library(RANKDBG_ZSTD libzstd.a REQUIRED)
find_path(RANKDBG_XXHASH xxhash.h REQUIRED)
rankdbg_library(rankdbg_runs USES rankdbg_rank_abi ${RANKDBG_ZSTD})
target_include_directories(rankdbg_runs SYSTEM PRIVATE ${RANKDBG_XXHASH})
target_compile_options(rankdbg_runs PRIVATE -O2 -g0 -fPIC -fno-exceptions -fvisibility=hidden -fno-sanitize=all)
set_target_properties(rankdbg_runs PROPERTIES UNSANITIZED ON)
