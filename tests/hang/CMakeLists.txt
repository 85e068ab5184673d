rankdbg_test(diagnosis_tests SOURCES diagnosis_test.cpp patterns_test.cpp USES rankdbg_diagnosis LABELS unit)

if(NOT TARGET rankdbg_test_support)
    return()
endif()
rankdbg_test(hang_tests SOURCES hang_test.cpp USES rankdbg_test_support)

set(compilers mpicc mpicxx mpif90)
foreach(family "" mpich)
    if(family)
        list(TRANSFORM compilers APPEND .${family})
        set(family _${family})
    endif()
    list(GET compilers 0 c)
    list(GET compilers 1 cxx)
    list(GET compilers 2 fortran)
    wrapped_program(faults${family} ${c} faults.c -pthread)
    wrapped_program(patterns${family} ${c} patterns.c)
    wrapped_program(halo${family} ${cxx} halo.cpp -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
    wrapped_program(abi${family} ${cxx} abi.cpp -std=c++20 -I${PROJECT_SOURCE_DIR}/launcher
                    -I${PROJECT_SOURCE_DIR}/common -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -ldl)
    foreach(binding mpifh usempi f08)
        wrapped_program(master_${binding}${family} ${fortran} master.F90 -DBINDING_${binding})
    endforeach()
    if(TARGET build_abi${family})
        add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/abi${family} APPEND DEPENDS
            ${PROJECT_SOURCE_DIR}/launcher/preload/mpi_abi.hpp ${PROJECT_SOURCE_DIR}/launcher/checks/calls/constants.hpp
            ${PROJECT_SOURCE_DIR}/common/rank_abi/mpi_calls.hpp)
    endif()
endforeach()

add_library(profiler MODULE profiler.c)
target_link_libraries(profiler PRIVATE MPI::MPI_C)
set_target_properties(profiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^build_")
add_dependencies(hang_tests rankdbg profiler ${targets})
