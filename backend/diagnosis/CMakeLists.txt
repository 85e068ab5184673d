rankdbg_library(rankdbg_diagnosis
    SOURCES causes.cpp diagnose.cpp disagreement.cpp job_view.cpp queues.cpp situations.cpp stacks.cpp
            wait_graph.cpp wording.cpp
    USES rankdbg_model)
