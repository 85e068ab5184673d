rankdbg_library(rankdbg_syntax
    SOURCES analysis.cpp c_parser.cpp fortran_parser.cpp lexer.cpp outline.cpp statements.cpp token_reader.cpp
    USES rankdbg_model)
