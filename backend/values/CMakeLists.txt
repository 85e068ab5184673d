rankdbg_library(rankdbg_values
    SOURCES assignment.cpp c_locals.cpp calls.cpp element.cpp elemental.cpp evaluation.cpp flang.cpp gfortran.cpp intrinsics.cpp
            literals.cpp numbers.cpp objects.cpp operators.cpp packing.cpp printer.cpp scalar_text.cpp
            sections.cpp statistics.cpp type_text.cpp value.cpp
            intrinsics/bits.cpp intrinsics/inquiry.cpp intrinsics/numeric.cpp intrinsics/reductions.cpp
            intrinsics/shaping.cpp intrinsics/text.cpp
    USES rankdbg_symbols)
# A fused multiply-add would round otherwise than the program's own separate steps.
target_compile_options(rankdbg_values PRIVATE -ffp-contract=off)
