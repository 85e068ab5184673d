#include "session/launch/script_checks.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <fstream>

namespace rankdbg::session {

Result<> checkScript(const std::string& path, bool surelyScript) {
    std::string start(4096, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(start.data(), std::ssize(start));
    start.resize(static_cast<std::size_t>(file.gcount()));
    const auto text = withoutByteOrderMark(start);
    const bool marked = text.size() < start.size();
    if (!surelyScript && !text.starts_with("#!")) {
        return {};
    }
    const auto refuse = [&](std::string_view why) {
        return fail(fmt::format("Cannot run {}: {} Convert it with `dos2unix`, or save it as UTF-8 without a "
                                "byte-order mark and with Unix line ends.",
                                path, why));
    };
    if (marked || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        return refuse("it begins with a byte-order mark, which hides its #! line.");
    }
    if (text.substr(0, text.find('\n')).ends_with('\r')) {
        return refuse("it has Windows line ends (CRLF).");
    }
    return {};
}

} // namespace rankdbg::session
