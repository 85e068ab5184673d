#include "agent/shared_types.hpp"

namespace rankdbg::agent {

Task<Result<std::string>> SharedTypes::typeOf(mi::Context context, mi::CodePoint at, std::string text,
                                              Holds holds) {
    constexpr mi::Address page = 4096; // processes load the same code at different pages
    const auto [entry, first] = waiting_.try_emplace(Question(at.place, at.address % page, text));
    if (!first) {
        if (const auto shared = co_await entry->second.emplace_back().task()) {
            co_return *shared;
        }
    }
    const auto type = co_await gdb_.typeOf(context, text);
    if (first) {
        const auto others = waiting_.extract(entry);
        for (const auto& other : others.mapped()) {
            other.resolve(type && holds(*type) ? std::optional(*type) : std::nullopt);
        }
    }
    co_return type;
}

} // namespace rankdbg::agent
