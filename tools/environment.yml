# The conda-forge packages that the tarballs are built from. On a system whose packages ./dev does not know, or
# without root, they also serve for building and testing.
channels:
  - conda-forge
dependencies:
  # These compilers link against glibc 2.17, whatever the system has.
  - gcc_linux-64 =13
  - gxx_linux-64 =13
  - gfortran_linux-64 =13
  - sysroot_linux-64 =2.17
  - cmake >=3.25,<4
  - ninja
  - make
  - pkg-config
  - ccache
  - patchelf
  - libboost-devel =1.84
  - openssl =3
  - nlohmann_json
  - cli11
  - tomlplusplus
  - fmt =10
  - cpp-expected
  - libedit
  - elfutils
  - zlib
  - zstd-static
  - xxhash
  - qt6-main =6.7
  - libgl-devel
  - gdb =16
  - python =3.12
  - openmpi =5
  - gtest
  - gmock
  - rapidcheck
  - nodejs =20
