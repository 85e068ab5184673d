#include "agent/evaluation/c_containers.hpp"

#include "base/numbers.hpp"

#include <array>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// Expressions for GDB, in which {0} is the container. It is known by its members, since a typedef or a
// derived class hides its name.
struct Container {
    const char* data;
    const char* size;
};

constexpr std::array containers = {
    Container{"{0}._M_impl._M_start", "{0}._M_impl._M_finish - {0}._M_impl._M_start"}, // vector
    Container{"{0}.__begin_", "{0}.__end_ - {0}.__begin_"},                            // libc++'s
    Container{"{0}._M_data", "{0}._M_size"},                                           // valarray
    Container{"{0}._M_ptr", "{0}._M_extent._M_extent_value"},                          // span
};

} // namespace

Task<std::optional<std::int64_t>> countInGdb(mi::Gdb& gdb, mi::Context context, std::string text) {
    gdb.expressions.allowCalls(false);
    const auto said = co_await gdb.expressions.evaluate(context, std::move(text));
    const auto number = parseNumber(said.value_or(""));
    co_return number ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

Task<std::optional<CElements>> elementsOfArray(mi::Gdb& gdb, mi::Context context, std::string text) {
    for (const char* member : {"._M_elems", ".__elems_", ""}) {
        const auto base = text + member;
        const auto type = (co_await gdb.expressions.typeOf(context, '&' + base, true)).value_or("");
        // "double (*)[2][3]", or the same after a structure's body.
        if (type.find("(*)[", type.rfind('}') + 1) != std::string::npos) {
            const auto count =
                co_await countInGdb(gdb, context, fmt::format("sizeof({0}) / sizeof({0}[0])", base));
            co_return CElements{base, count};
        }
    }
    co_return std::nullopt;
}

Task<std::optional<CElements>> elementsOfContainer(mi::Gdb& gdb, mi::Context context, std::string text) {
    for (const auto& container : containers) {
        const auto pointer = fmt::format(fmt::runtime(container.data), text);
        const auto size = fmt::format(fmt::runtime(container.size), text);
        // The cast fails on the iterators of deque and vector<bool>.
        const auto count =
            co_await countInGdb(gdb, context, fmt::format("((unsigned long){}, (long)({}))", pointer, size));
        if (count) {
            co_return CElements{pointer, count};
        }
    }
    co_return std::nullopt;
}

} // namespace rankdbg::agent
