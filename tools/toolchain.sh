# shellcheck shell=bash
# useToolchain PREFIX: makes this shell build with the environment of tools/environment, and with nothing of the
# system's. It sets toolchainOptions, for CMake.
useToolchain() {
    local tools
    tools=$1/bin/$(uname -m)-conda-linux-gnu
    export PATH=$1/bin:$PATH CC=$tools-gcc CXX=$tools-g++ FC=$tools-gfortran PKG_CONFIG_LIBDIR=$1/lib/pkgconfig
    export OMPI_CC=$CC OMPI_CXX=$CXX OMPI_FC=$FC
    # shellcheck disable=SC2034 # for the caller
    toolchainOptions=("-DCMAKE_PREFIX_PATH=$1" "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local" -DBoost_USE_STATIC_LIBS=OFF)
    toolchainOptions+=(-DCMAKE_CXX_FLAGS=-pthread) # everywhere, or the precompiled headers would not match
}
