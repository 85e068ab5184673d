# AddressSanitizer and UBSan for our own programs. Those that tests debug stay as they are, and so does a
# target with the property UNSANITIZED.
set(ours $<NOT:$<BOOL:$<TARGET_PROPERTY:UNSANITIZED>>>)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(rankdbg_warnings INTERFACE
    "$<${ours}:${sanitizers};-g1;$<$<BOOL:${RANKDBG_FUZZ}>:-fsanitize=fuzzer-no-link>>")
# Clang 16 has no macro of its own for this.
target_compile_definitions(rankdbg_warnings INTERFACE RANKDBG_SANITIZED)
# Static, since agents start with the preload library ahead of any shared one.
target_link_options(rankdbg_warnings INTERFACE
    "$<${ours}:${sanitizers};$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>>")
# Instrumented programs are large, and LLD links them in an eighth of the time.
target_link_options(rankdbg_warnings INTERFACE "$<${ours}:$<$<LINK_LANG_AND_ID:CXX,Clang>:-fuse-ld=lld>>")
if(RANKDBG_FUZZ)
    return()
endif()

# Nobody reads the standard error or the exit status of an agent or a guard, so reports go to files, which
# `./dev test-sanitize` looks for. The programs under test would obey a variable too, so this is linked in.
set(report ${PROJECT_BINARY_DIR}/sanitizer-report)
file(CONFIGURE OUTPUT sanitizer_options.c CONTENT [[
#define REPORT "log_exe_name=1:log_path='@report@'"
const char* __asan_default_options(void) { return "print_suppressions=0:" REPORT; }
const char* __ubsan_default_options(void) { return "print_stacktrace=1:" REPORT; }
/* Qt's D-Bus never frees its connection, nor libedit the names of our key bindings. */
const char* __lsan_default_suppressions(void) { return "leak:libdbus-1.so\nleak:wcsdup\n"; }
]] @ONLY)
add_library(rankdbg_sanitizer_options STATIC ${PROJECT_BINARY_DIR}/sanitizer_options.c)
target_link_options(rankdbg_warnings INTERFACE
    "$<${ours}:LINKER:--whole-archive,$<TARGET_FILE:rankdbg_sanitizer_options>,--no-whole-archive>")
add_dependencies(rankdbg_warnings rankdbg_sanitizer_options)
set_property(TARGET rankdbg_warnings PROPERTY INTERFACE_LINK_DEPENDS $<TARGET_FILE:rankdbg_sanitizer_options>)
