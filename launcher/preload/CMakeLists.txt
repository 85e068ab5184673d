# Every process of a job loads this code, so it needs libc alone. With line information, `step` would
# walk into it.
add_library(rankdbg_rendezvous OBJECT rank_environment.cpp rendezvous.cpp)
target_compile_options(rankdbg_rendezvous PUBLIC -g0 -fPIC -fno-exceptions -fno-rtti
                       -fvisibility=hidden -fno-sanitize=all)
target_link_options(rankdbg_rendezvous PUBLIC -fno-sanitize=all LINKER:--as-needed)
target_include_directories(rankdbg_rendezvous PUBLIC ${PROJECT_SOURCE_DIR}/launcher)
target_link_libraries(rankdbg_rendezvous PUBLIC rankdbg_rank_abi rankdbg_warnings)

add_library(rankdbg-preload MODULE call_wrappers.cpp child_wrappers.cpp communicators.cpp init_wrappers.cpp
            journal.cpp mpi_library.cpp plugins.cpp record_collectives.cpp record_locks.cpp record_messages.cpp
            record_requests.cpp recording.cpp signals/claimed_signals.cpp signals/signal_wrappers.cpp
            signals/stub_service.cpp untraced_spawn.cpp weak_references.cpp wrapper_watch.cpp)
# It runs in every MPI call, whatever the build type. Vector copies of fresh scalar stores stall.
target_compile_options(rankdbg-preload PRIVATE -O2 -fno-tree-vectorize)
# So that the frequent wrappers can inline across files. CMake's own property adds a flag that clang-tidy
# rejects, and Clang would need a linker plugin.
target_compile_options(rankdbg-preload PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flto>)
set_source_files_properties(signals/stub_service.cpp PROPERTIES COMPILE_OPTIONS -fno-lto) # it has assembly
target_link_options(rankdbg-preload PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flto=auto>)
target_link_libraries(rankdbg-preload PRIVATE rankdbg_rendezvous ${CMAKE_DL_LIBS})
target_link_options(rankdbg-preload PRIVATE LINKER:--no-undefined)
install(TARGETS rankdbg-preload LIBRARY DESTINATION lib/rankdbg)

rankdbg_program(rankdbg-rank SOURCES job_variables.cpp rank_main.cpp USES rankdbg_rendezvous)

set_target_properties(rankdbg_rendezvous rankdbg-preload rankdbg-rank PROPERTIES UNSANITIZED ON)
