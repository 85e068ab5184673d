#include "session/request_limits.hpp"

#include "base/nesting.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

constexpr std::size_t longest = 16384;
constexpr int deepest = 200;

template <class Alternative>
std::vector<std::optional<std::string>> expressionsOf(const Alternative& command) {
    std::vector<std::optional<std::string>> texts;
    if constexpr (requires { command.expression; }) {
        texts.emplace_back(command.expression);
    }
    if constexpr (requires { command.condition; }) {
        texts.emplace_back(command.condition);
    }
    if constexpr (requires { command.location; }) {
        texts.emplace_back(command.location);
    }
    if constexpr (requires { command.expressions; }) {
        texts.insert(texts.end(), command.expressions.begin(), command.expressions.end());
    }
    return texts;
}

} // namespace

Result<> checkLimits(const Command& command) {
    for (const auto& text : std::visit([](const auto& one) { return expressionsOf(one); }, command)) {
        if (text && (text->size() > longest || nestingOf(*text) > deepest)) {
            return fail(ErrorKind::TooLarge,
                        fmt::format("An expression can have at most {} characters and {} levels of brackets. "
                                    "Ask for it in parts.",
                                    longest, deepest));
        }
    }
    return {};
}

} // namespace rankdbg::session
