#include "agent/evaluation/c_exchange.hpp"

#include "agent/evaluation/fiber.hpp"
#include "base/text.hpp"
#include "values/pointers.hpp"

#include <fmt/core.h>
#include <numeric>

namespace rankdbg::agent {
namespace {

using values::Category;
using values::Element;
using values::Value;

constexpr std::int64_t mostBytesExchanged = 4096;

std::string realInC(const Value& value) {
    const auto text = values::realText(value.bytes().data(), value.element.kind);
    const auto* type = value.element.kind == 4 ? "float" : value.element.kind == 8 ? "double" : "long double";
    const auto number =
        text.find("nan") != std::string::npos ? "(0.0/0.0)"
        : text.ends_with("inf")
            ? fmt::format("({}1.0/0.0)", text[0] == '-' ? "-" : "")
            : fmt::format("{}{}{}", text, text.find_first_of(".e") == std::string::npos ? ".0" : "",
                          value.element.kind > 8 ? "L" : "");
    return fmt::format("(({}){})", type, number);
}

std::string typeInC(const Element& type) {
    if (type.is(Category::Real) || type.is(Category::Complex)) {
        return std::string(type.is(Category::Complex) ? "_Complex " : "") + (type.kind == 4 ? "float"
                                                                             : type.kind == 8
                                                                                 ? "double"
                                                                                 : "long double");
    }
    if (type.is(Category::Pointer) || type.is(Category::Character)) {
        return "void*";
    }
    return type.size == 1 ? "signed char" : type.size == 2 ? "short" : type.size == 4 ? "int" : "long";
}

Task<Result<std::string>> askInC(const CFrame& frame, const std::string& text, bool calls = false) {
    frame.gdb().expressions.allowCalls(calls);
    return frame.gdb().expressions.evaluate(frame.context(), text, mi::Language::C);
}

std::uint64_t bitsIn(const std::string& said) {
    return std::strtoull(said.c_str(), nullptr, 0);
}

// The type is told by how it computes, since a register's has no name in C. Nothing if it is no number.
std::optional<Element> measuredType(const CFrame& frame, const std::string& text) {
    const auto test =
        fmt::format("4 * sizeof({0}) + ((typeof(({0}) + 0)) 1 / 2 ? 2 : (typeof({0})) -1 > 0)", text);
    const auto code = bitsIn(waitFor(askInC(frame, test)).value_or(""));
    const bool real = code % 4 == 2;
    const auto size = real && code / 4 == 10 ? sizeof(long double) : code / 4; // x87's registers
    return Element::ofDtype(fmt::format("{}{}", real ? 'f' : code % 4 == 1 ? 'u' : 'i', size));
}

Value pointerFromGdb(const CFrame& frame, const std::string& text, symbols::Address address) {
    const auto target = "*(" + text + ')';
    if (const auto type = measuredType(frame, target)) {
        return values::pointerLike({*type}, address);
    }
    const auto size =
        static_cast<std::int64_t>(bitsIn(waitFor(askInC(frame, "sizeof(" + target + ')')).value_or("")));
    return size > 1 ? values::pointerLike({Element{Category::Record, 0, size}}, address)
                    : Value::pointer(address);
}

// C has no name for a derived type, so it is taken from the function. GDB casts the arguments to that
// function's own types, and Fortran's lack the reference, so what is called is the bare address.
std::string calleeWithRecord(const CFrame& frame, const values::ProgramCall& call) {
    const auto test = fmt::format("(long) &'{0}' == {1} && sizeof('{0}'()) == {2}", call.symbol,
                                  call.procedure, call.result->size);
    if (waitFor(askInC(frame, test)) != "1") {
        symbols::unavailable("GDB, which makes the call, does not know this function's result.");
    }
    return fmt::format("(typeof('{}'())) ((long) {:#x})", call.symbol, call.procedure);
}

// A large result goes through a hidden first argument, whose address comes back. Left to itself, GDB 16 would
// give one with allocatables a wrong size.
bool comesByAddress([[maybe_unused]] const std::optional<Element>& result) {
#ifdef __x86_64__
    constexpr std::int64_t mostInRegisters = 16;
    return result && result->is(Category::Record) && result->size > mostInRegisters &&
           result->size <= mostBytesExchanged;
#else
    return false;
#endif
}

// Word by word, since GDB's text would round, abbreviate and cut.
std::string bytesOfCall(const CFrame& frame, const std::string& call, const Element& result) {
    const auto size = result.size;
    const auto unit = std::gcd(size, std::int64_t{8});
    const auto* type = unit == 1 ? "char" : unit == 2 ? "short" : unit == 4 ? "int" : "long";
    const auto cast = comesByAddress(result) ? fmt::format("*(unsigned {} (*)[{}]) ", type, size / unit)
                                             : fmt::format("(unsigned {} [{}]) ", type, size / unit);
    const auto words = evaluatedOnce(frame, cast + call, true);
    std::string bytes;
    for (std::int64_t i = 0; i < size / unit; ++i) {
        const auto bits = bitsIn(obtain(askInC(frame, fmt::format("{}[{}]", words, i))));
        bytes.append(reinterpret_cast<const char*>(&bits), static_cast<std::size_t>(unit));
    }
    return bytes;
}

} // namespace

std::string literalInC(const Value& value) {
    if (value.isArray() || value.is(Category::Record) || value.is(Category::Complex)) {
        symbols::invalid(
            "Only a number or a string can go into an expression of C or C++ from Fortran or another rank.");
    }
    const auto bytes = value.bytes();
    if (value.is(Category::Character)) {
        std::string text = "\"";
        for (const char c : bytes) {
            text += isNameChar(c) || c == '.' || c == '-'
                        ? std::string(1, c)
                        : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        }
        return text + '"';
    }
    if (value.is(Category::Real)) {
        return realInC(value);
    }
    const auto number = values::decimal(value.element.load(bytes.data()));
    if (value.is(Category::Logical)) { // a bool in C++
        return number == "0" ? "(1==0)" : "(1==1)";
    }
    return value.is(Category::Pointer) ? fmt::format("((void*){})", number)
                                       : fmt::format("({}{}{})", number, value.element.isUnsigned ? "u" : "",
                                                     value.element.size > 4 ? "l" : "");
}

Value scalarFromGdb(const CFrame& frame, const std::string& text) {
    const auto said = obtain(askInC(frame, text));
    if (said == "void") {
        symbols::unavailable(fmt::format("{0} has no value. `set {0} = 1` gives it one.", text));
    }
    if (said == "true" || said == "false") {
        return Value::logical(said == "true");
    }
    if (said.size() > 1 && said[0] == '"' && said.find_first_of("\"\\", 1) == said.size() - 1) {
        return Value::text(said.substr(1, said.size() - 2));
    }
    const bool whole = said.starts_with('{') || said.starts_with('"');
    const auto type = whole ? std::nullopt : measuredType(frame, text);
    if (type && type->is(Category::Real)) {
        std::string bytes(static_cast<std::size_t>(type->size), '\0');
        values::parseReal(said, type->kind, bytes.data());
        return Value::ofBytes(*type, std::move(bytes));
    }
    if (whole || (!type && said.find("0x") == std::string::npos)) {
        symbols::invalid("Only a number, a pointer or an array of numbers can be taken from C or C++.");
    }
    // A register of flags takes no cast, but its sum does.
    const auto bits =
        bitsIn(obtain(askInC(frame, fmt::format("(unsigned long long) (({}){})", text, type ? " + 0" : ""))));
    if (!type) {
        return pointerFromGdb(frame, text, bits);
    }
    return Value::integer(type->load(reinterpret_cast<const char*>(&bits)), std::max(type->kind, 4));
}

// MI has no text for a function, so it is told by what it is not.
bool isFunctionOfGdb(const CFrame& frame, const std::string& name) {
    return !waitFor(askInC(frame, "sizeof(" + name + "[0])")) &&
           waitFor(askInC(frame, "$_isvoid(" + name + ')')) == "0";
}

std::string evaluatedOnce(const CFrame& frame, const std::string& text, bool calls) {
    auto variable = fmt::format("$rankdbg_once_{}", frame.context().thread.value);
    obtain(askInC(frame, variable + " = " + text, calls));
    return variable;
}

// In C, GDB passes each argument exactly as it is told. It copies a string into the program.
std::optional<Value> callThroughGdb(const CFrame& frame, const values::ProgramCall& call) {
    std::vector<std::string> types;
    std::vector<std::string> arguments;
    for (const auto& argument : call.arguments) {
        if (argument.element.size > mostBytesExchanged) {
            symbols::invalid(fmt::format("An argument that is no contiguous variable is limited to {} bytes.",
                                         mostBytesExchanged));
        }
        types.push_back(typeInC(argument.element));
        arguments.push_back(literalInC(argument));
    }
    const bool byAddress = comesByAddress(call.result);
    if (byAddress) {
        types.insert(types.begin(), "char*");
        arguments.insert(arguments.begin(),
                         '"' + std::string(static_cast<std::size_t>(call.result->size), ' ') + '"');
    }
    const auto callee = call.result && call.result->is(Category::Record) && !byAddress
                            ? calleeWithRecord(frame, call)
                            : fmt::format("(({} (*)({})) {:#x})",
                                          byAddress     ? "long"
                                          : call.result ? typeInC(*call.result)
                                                        : "void",
                                          types.empty() ? "void" : join(types, ", "), call.procedure);
    const auto text = callee + '(' + join(arguments, ", ") + ')';
    if (!call.result) {
        obtain(askInC(frame, text, true));
        return std::nullopt;
    }
    const Element& type = *call.result;
    if (type.size < 1 || type.size > mostBytesExchanged) {
        symbols::invalid(fmt::format("A function's result must have 1 to {} bytes.", mostBytesExchanged));
    }
    if (type.is(Category::Record) || type.is(Category::Complex) || type.is(Category::Real)) {
        return Value::ofBytes(type, bytesOfCall(frame, text, type));
    }
    const auto bits = bitsIn(obtain(askInC(frame, "(unsigned long long) " + text, true)));
    return Value::ofBytes(
        type, std::string(reinterpret_cast<const char*>(&bits), static_cast<std::size_t>(type.size)));
}

} // namespace rankdbg::agent
