# rankdbg itself links no MPI and has no Fortran. The example and the tests' programs need both.
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    # One search for both languages, so that they come from the same MPI.
    find_package(MPI COMPONENTS C Fortran)
else()
    find_package(MPI COMPONENTS C)
endif()

# rankdbg_debuggee(TARGET...): code that is built in order to be debugged.
function(rankdbg_debuggee)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE -g -O0)
        # ccache would hand over an object that names the sources of another checkout, and Ninja's
        # separate preprocessing step would name the Fortran unit after its temporary file.
        set_target_properties(${target} PROPERTIES
            C_COMPILER_LAUNCHER "" CXX_COMPILER_LAUNCHER "" Fortran_PREPROCESS OFF
            Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}.modules)
    endforeach()
endfunction()
