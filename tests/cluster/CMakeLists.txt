rankdbg_library(rankdbg_test_cluster SOURCES cluster.cpp USES rankdbg_io)
target_compile_definitions(rankdbg_test_cluster
    PRIVATE RANKDBG_CLUSTER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/slurm-cluster")
