rankdbg_library(rankdbg_base USES Boost::headers fmt::fmt nlohmann_json::nlohmann_json tl::expected)
target_compile_definitions(rankdbg_base PUBLIC RANKDBG_VERSION="${PROJECT_VERSION}")
