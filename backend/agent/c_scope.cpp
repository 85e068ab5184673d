#include "agent/c_scope.hpp"

#include "model/numbers.hpp"
#include "model/text.hpp"

#include <array>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// Found by their members, since a typedef or a derived class hides their names.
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

std::optional<char> kindOf(std::string_view type) {
    for (const std::string_view qualifier : {"const ", "volatile "}) {
        type.remove_prefix(type.starts_with(qualifier) ? qualifier.size() : 0);
    }
    if (type.starts_with("complex ") || type.starts_with("struct std::complex<") ||
        type.starts_with("class std::complex<")) {
        return type.ends_with('*') ? std::nullopt : std::optional('c');
    }
    if (type == "float" || type == "double" || type == "long double") {
        return 'f';
    }
    if (type == "bool" || type == "_Bool") {
        return 'b';
    }
    const auto words = split(type, ' ');
    const bool integer = !words.empty() && std::ranges::all_of(words, [](std::string_view word) {
        return word == "unsigned" || word == "signed" || word == "long" || word == "short" || word == "int" ||
               word == "char";
    });
    return integer ? std::optional(type.find("unsigned") != std::string_view::npos ? 'u' : 'i')
                   : std::nullopt;
}

} // namespace

Task<Result<Item>> CScope::find(std::string expression) {
    co_return Item{.text = std::move(expression)};
}

Task<Result<std::string>> CScope::probe(const std::string& text) {
    gdb().allowCalls(false);
    return gdb().evaluate(how().context, text);
}

// Of a built-in array or a std::array.
Task<std::optional<Axis>> CScope::fixedAxis(std::string text) {
    for (const char* member : {"._M_elems", ".__elems_", ""}) {
        const auto type = (co_await gdb().typeOf(how().context, '&' + text + member, true)).value_or("");
        // "double (*)[2][3]", or the same after a structure's body.
        const auto last = std::string_view(type).substr(type.rfind('}') + 1);
        if (const auto open = last.find("*)["); open != std::string_view::npos && last[open - 1] == '(') {
            const auto size = last.substr(open + 3, last.find(']', open) - open - 3);
            auto extent = parseIndex(size);
            if (!extent) { // a variable-length array
                const auto measured = co_await probe(fmt::format("sizeof({0}) / sizeof({0}[0])", text));
                extent = parseIndex(measured.value_or(""));
            }
            co_return Axis{.extent = extent, .member = member};
        }
    }
    co_return std::nullopt;
}

Task<std::optional<Item>> CScope::container(std::string text) {
    for (const auto& [data, size] : containers) {
        const auto pointer = fmt::format(fmt::runtime(data), text);
        // The cast fails on the iterators of deque and vector<bool>.
        const auto length = co_await probe(
            fmt::format("((unsigned long){}, (long)({}))", pointer, fmt::format(fmt::runtime(size), text)));
        if (const auto extent = parseIndex(length.value_or(""))) {
            co_return Item{.text = pointer, .axes = {{.extent = extent}}};
        }
    }
    co_return std::nullopt;
}

Task<Result<Item>> CScope::findArray(std::string expression) {
    Item array{.text = '(' + expression + ')'};
    // GDB would read all of p[0]@n just to name its type.
    if (const auto sides = splitOutside(expression, '@'); sides.size() == 2) {
        const auto extent = co_await integer(std::string(sides[1]));
        if (!extent || *extent < 0) {
            co_return fail(extent ? Error{"The count after @ is negative."} : extent.error());
        }
        array = {.text = fmt::format("(&({}))", sides[0]), .axes = {{.extent = *extent}}};
    } else if (const auto type = co_await gdb().typeOf(how().context, expression); !type) {
        co_return fail(type.error());
    } else if (auto found = co_await container(array.text)) {
        array = std::move(*found);
    } else {
        array.type = *type;
    }
    for (;;) {
        const Offsets origin(array.axes.size());
        const auto first = co_await element(array, origin);
        const auto axis = co_await fixedAxis(first->text);
        if (!axis) {
            co_return array;
        }
        array.axes.push_back(*axis);
    }
}

Task<Result<Item>> CScope::element(Item array, Offsets place) {
    for (std::size_t i = 0; i < place.size(); ++i) {
        array.text += fmt::format("{}[{}]", array.axes[i].member, place[i]);
    }
    co_return Item{.text = std::move(array.text)};
}

Task<std::optional<std::string>> CScope::numberType(Item item) {
    auto size = probe("sizeof(" + item.text + ')');
    const auto kind = kindOf((co_await gdb().typeOf(how().context, item.text, true)).value_or(""));
    const auto dtype = kind.value_or('?') + (co_await size).value_or("");
    co_return sizeOfNumber(dtype) > 0 ? std::optional(dtype) : std::nullopt;
}

} // namespace rankdbg::agent
