// The variables in which launchers tell a process its rank. They serve only before MPI_Init, and for
// jobs that we attach to; MPI itself is asked wherever it can be.
#pragma once

#include <array>

namespace rankdbg::handshake {

struct RankVariables {
    const char* rank;
    const char* size;
};

// The first pair that is set counts. Slurm's own come last: under mpirun and mpiexec inside a job,
// SLURM_PROCID is the node's index.
inline constexpr std::array rankVariables = {
    RankVariables{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    RankVariables{"PMI_RANK", "PMI_SIZE"},
    RankVariables{"PALS_RANKID", "PMI_SIZE"},
    RankVariables{"PALS_RANKID", "PALS_WORLD_SIZE"}, // PALS may tell no size, and then users set this
    RankVariables{"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    RankVariables{"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"},
    RankVariables{"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    RankVariables{"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
    RankVariables{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

// Equal on all ranks of one launch, and different between launches.
constexpr const char* worldVariable = "PMIX_NAMESPACE";

} // namespace rankdbg::handshake
