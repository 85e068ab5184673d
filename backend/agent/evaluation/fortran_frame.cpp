#include "agent/evaluation/fortran_frame.hpp"

#include "agent/evaluation/fiber.hpp"
#include "base/text.hpp"
#include "values/packing.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using values::Category;
using values::Value;

std::string typeInC(const values::Element& type) {
    if (type.is(Category::Real)) {
        return type.kind == 4 ? "float" : type.kind == 8 ? "double" : "long double";
    }
    if (type.is(Category::Pointer) || type.is(Category::Character)) {
        return "void*";
    }
    return type.size == 1 ? "signed char" : type.size == 2 ? "short" : type.size == 4 ? "int" : "long";
}

} // namespace

FortranFrame::FortranFrame(const symbols::Activation& activation, std::shared_ptr<symbols::Memory> memory,
                           CFrame& inGdb, UserVariables& variables, Allowed allowed)
    : objects_(activation, std::move(memory)), evaluation_(objects_, *this), inGdb_(inGdb),
      variables_(variables), allowed_(std::move(allowed)) {}

Result<ValueText> FortranFrame::answer(const std::function<Value()>& value, std::optional<char> format,
                                       int budget) {
    return symbols::attempt([&] {
        const auto found = value();
        values::Printer printer(objects_, format, budget);
        return ValueText{.value = printer.print(found),
                         .cut = printer.cut() ? std::optional(true) : std::nullopt,
                         .expandable = values::hasParts(found) ? std::optional(true) : std::nullopt};
    });
}

Value FortranFrame::variable(const std::string& name) {
    const auto kept = variables_.find(name);
    if (const auto* value = kept ? std::get_if<Value>(&*kept) : nullptr) {
        return *value;
    }
    return inGdb_.scalar(kept ? std::get<std::string>(*kept) : '$' + name);
}

void FortranFrame::setVariable(const std::string& name, const Value& value) {
    UserVariables::requireSettable(name);
    value.requirePresent();
    if (variables_.find(name) || !inGdb_.gdbHas(name)) {
        variables_.keep(name, value);
    } else {
        called_ = true; // a register may have changed
        obtain(inGdb_.gdb().expressions.evaluate(inGdb_.context(), '$' + name + " = " + literalInC(value),
                                                 mi::Language::C));
    }
}

Value FortranFrame::borrowed(std::size_t position) {
    if (!allowed_.borrowed.contains(position)) {
        symbols::invalid("@RANK(EXPR) works in print, assert, display and `group NAME if`.");
    }
    return values::unpacked(allowed_.borrowed.at(position));
}

// It is written in C, where GDB passes each argument exactly as it is told. It copies a string into the
// program.
std::optional<Value> FortranFrame::run(const values::ProgramCall& call) {
    constexpr std::int64_t mostBytesCopied = 4096;
    if (!allowed_.calls) {
        symbols::invalid("A watch or a hover cannot call a function of the program. Name the data itself, or "
                         "use `print`.");
    }
    std::vector<std::string> types;
    std::vector<std::string> arguments;
    for (const auto& argument : call.arguments) {
        if (argument.element.size > mostBytesCopied) {
            symbols::invalid(fmt::format("An argument that is no contiguous variable is limited to {} bytes.",
                                         mostBytesCopied));
        }
        types.push_back(typeInC(argument.element));
        arguments.push_back(literalInC(argument));
    }
    const auto text =
        fmt::format("(({} (*)({})) {:#x})({})", call.result ? typeInC(*call.result) : "void",
                    types.empty() ? "void" : join(types, ", "), call.procedure, join(arguments, ", "));
    called_ = true;
    inGdb_.gdb().expressions.allowCalls(true);
    const auto said = obtain(inGdb_.gdb().expressions.evaluate(inGdb_.context(), text, mi::Language::C));
    if (!call.result) {
        return std::nullopt;
    }
    std::string bytes(static_cast<std::size_t>(call.result->size), '\0');
    if (call.result->is(Category::Real)) {
        values::parseReal(said, call.result->kind, bytes.data());
    } else {
        call.result->storeBits(bytes.data(),
                               static_cast<values::Bits>(std::strtoll(said.c_str(), nullptr, 0)));
    }
    return Value::ofBytes(*call.result, std::move(bytes));
}

} // namespace rankdbg::agent
