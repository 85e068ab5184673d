#include "symbols/source_file.hpp"

#include <fstream>
#include <sstream>

namespace rankdbg::symbols {

// A stop asks for one file several times. What is drawn from a file is kept by those who asked, so the files
// of a large program need not all stay in memory.
const std::vector<syntax::Statement>& statementsOfFile(const Binary& binary, const Die& unit,
                                                       const std::string& path) {
    constexpr std::uintmax_t largest = 64U << 20U;
    static std::tuple<const Binary*, std::string, bool> last;
    static std::vector<syntax::Statement> statements;
    const bool fixedForm = syntax::isFixedForm(unit.producer(), unit ? unit.name() : path);
    if (const std::tuple wanted(&binary, path, fixedForm); std::exchange(last, wanted) != wanted) {
        std::error_code missing; // also a pipe or a device
        std::ostringstream source;
        const auto file = std::filesystem::exists(binary.root + path, missing) ? binary.root + path : path;
        if (std::filesystem::file_size(file, missing) <= largest && !missing &&
            std::filesystem::last_write_time(file, missing) <= binary.builtAt()) {
            source << std::ifstream(file).rdbuf();
        }
        statements = syntax::statementsOf(source.str(), fixedForm);
    }
    return statements;
}

} // namespace rankdbg::symbols
