// From the names in a Fortran expression to what GDB can read.

#include "agent/fortran_scope.hpp"
#include "agent/stack.hpp"
#include "model/text.hpp"

#include <fmt/core.h>
#include <set>

namespace rankdbg::agent {
namespace {

// Within a larger expression, which GDB evaluates.
Result<std::string> textOf(const Item& item, std::string_view written) {
    if (item.absent && !item.isArray()) {
        return fail(fmt::format("{} is {}.", written, *item.absent));
    }
    if (!item.rest.empty() || (item.section && item.shift != 0)) {
        return fail(fmt::format("{} can only stand alone. Name one element of the array.", written));
    }
    std::vector<std::string> subscripts;
    for (const auto& axis : item.axes) {
        const auto last = axis.first + (axis.extent.value_or(0) - 1) * axis.step;
        subscripts.push_back(axis.fixed ? std::to_string(axis.first)
                                        : fmt::format("{}:{}:{}", axis.first, last, axis.step));
    }
    return item.section ? item.text + '(' + join(subscripts, ",") + ')' : item.text;
}

} // namespace

Task<Result<std::optional<std::string>>> moduleVariable(Workspace& workspace, mi::ThreadId thread,
                                                        std::string name) {
    if (workspace.moduleVariables.contains(name)) {
        co_return workspace.moduleVariables.at(name);
    }
    const auto symbols = co_await workspace.gdb.qualifiedVariables(thread, name);
    std::set<std::string> names;
    for (const auto& symbol : symbols) {
        if (isFortran(symbol.place)) {
            names.insert(symbol.name);
        }
    }
    if (names.size() > 1) {
        co_return fail(fmt::format("Several modules have a \"{}\". Write one of {}.", name,
                                   join({names.begin(), names.end()}, ", ")));
    }
    if (names.empty()) {
        co_return std::nullopt;
    }
    co_return workspace.moduleVariables[name] = *names.begin();
}

Task<Result<Item>> FortranScope::find(std::string expression) {
    expression = trim(expression);
    if (const auto whole = findDesignator(expression, 0);
        whole && expression.find_first_not_of("( ") == whole->at &&
        expression.find_first_not_of(") ", whole->at + whole->length) == std::string::npos) {
        co_return co_await resolve(*whole);
    }
    co_return (co_await translate(expression)).map([](const std::string& text) {
        return Item{.text = text};
    });
}

Task<Result<std::string>> FortranScope::translate(std::string expression) {
    std::size_t from = 0;
    while (const auto designator = findDesignator(expression, from)) {
        const auto item = co_await resolve(*designator);
        const auto written = expression.substr(designator->at, designator->length);
        auto text = item.and_then([&](const Item& found) { return textOf(found, written); });
        if (!text) {
            co_return text;
        }
        auto after = expression.substr(designator->at + designator->length);
        if (const auto length = item->isArray() ? std::nullopt : stringLength(item->type)) {
            // GDB neither pads strings nor compares one of deferred length.
            if (std::string_view rest = after; takeComparison(rest, "")) {
                const auto address = co_await addressOf(item->text);
                const auto bytes =
                    co_await gdb().readMemory(how().context.thread, address.value_or(0), *length);
                if (!bytes) {
                    co_return fail(address ? bytes.error() : address.error());
                }
                rest = after;
                text = *takeComparison(rest, *bytes) ? "(.true.)" : "(.false.)";
                after = std::string(rest);
            } else {
                after = padLiteral(after, *length);
            }
        }
        expression.replace(designator->at, std::string::npos, *text + after);
        from = designator->at + text->size();
    }
    co_return expression;
}

Task<Result<Item>> FortranScope::resolve(Designator designator) {
    auto item = co_await variable(designator.parts.front());
    if (item) {
        designator.parts.front().name.clear();
        item = co_await select(*item, designator.parts, !designator.starred);
    }
    co_return item;
}

Task<Result<Item>> FortranScope::variable(Part part) {
    const auto& name = part.name;
    const Item unknown{.text = name}; // an intrinsic, or a type in a cast
    Result<Item> item = fail(fmt::format("No symbol \"{}\" in current context.", name));
    if (!isKeyword(name)) {
        item = co_await describe(name);
        if (!item && !item.error().message.starts_with("No symbol \"")) {
            co_return unknown;
        }
        // gfortran 12 describes a local c_ptr or c_funptr as its target, with no type. GDB then guesses one.
        if (item && (item->type == "int" || item->type == "void (void)")) {
            const auto place = co_await gdb().runForUser(how().context, "info address " + name);
            if (const auto pointer = workspace().scratchVariable();
                place.value_or("").find("DW_OP_deref") != std::string::npos) {
                const auto address = co_await addressOf(name);
                co_await gdb().evaluate(how().context,
                                        fmt::format("{} = (void*){:#x}", pointer, address.value_or(0)),
                                        mi::Language::C);
                co_return address.map([&](auto) {
                    return Item{.text = "(0 + " + pointer + ')', .type = "PTR TO -> ( void )"};
                });
            }
        }
    } else if (const auto fullName = co_await gdb().variableNamed(how().context, name)) {
        const bool qualified = fullName->find("::") != std::string::npos; // GDB reads m::size well
        auto finding = qualified ? describe('(' + *fullName + ')') : standIn(*fullName);
        item = co_await finding;
    }
    // A function of libc, such as `time`, must not hide a module's variable either.
    const bool intrinsic = isKeyword(name) && part.subscripts;
    if ((!item || item->type.find("no debug info>") != std::string::npos) && !intrinsic) {
        const auto fullName = co_await moduleVariable(workspace(), how().context.thread, name);
        if (!fullName) {
            co_return fail(fullName.error());
        }
        if (*fullName) {
            item = co_await describe('(' + **fullName + ')');
        }
    }
    // `size(a)` beside a scalar named size: users mean the intrinsic, though Fortran would not allow it.
    co_return intrinsic && !(item && item->isArray()) ? unknown : item;
}

// Also takes a substring, which GDB writes the same way.
Task<Result<Item>> FortranScope::call(Item procedure, std::vector<std::string> arguments) {
    if ((procedure.text == "allocated" || procedure.text == "associated") && arguments.size() == 1) {
        const auto argument = co_await find(arguments.front());
        co_return argument.map(
            [](const Item& item) { return Item{.text = item.absent ? "(.false.)" : "(.true.)"}; });
    }
    for (auto& argument : arguments) {
        const auto text = co_await translate(argument);
        if (!text) {
            co_return fail(text.error());
        }
        argument = *text;
    }
    co_return Item{.text = procedure.text + '(' + join(arguments, ",") + ')'};
}

// What only C's syntax can name stands in Fortran as a pointer held by a convenience variable.
Task<Result<Item>> FortranScope::standIn(std::string cExpression) {
    const auto variable = workspace().scratchVariable();
    if (co_await gdb().evaluate(how().context, variable + " = &" + cExpression, mi::Language::C)) {
        co_return co_await describe("(*" + variable + ')');
    }
    // It lives in a register, or nowhere.
    const auto copied = co_await gdb().evaluate(how().context, cExpression, mi::Language::C);
    if (!copied || copied->starts_with('<')) {
        co_return copied.map(
            [](const std::string& why) { return Item{.absent = why.substr(1, why.size() - 2)}; });
    }
    co_await gdb().evaluate(how().context, variable + " = " + cExpression, mi::Language::C);
    co_return Item{.text = "(+" + variable + ')'}; // the sign keeps `set var` from changing only the copy
}

} // namespace rankdbg::agent
