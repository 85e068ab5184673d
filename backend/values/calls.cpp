#include "values/calls.hpp"

#include "base/text.hpp"
#include "values/compilers/gfortran.hpp"
#include "values/held_memory.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using symbols::Die;
using symbols::Type;

// Only its location tells that a dummy has the VALUE attribute: it is not reached through an address.
bool takesValue(const Die& dummy) {
    auto where = dummy.attribute(DW_AT_location);
    Dwarf_Addr base = 0;
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (!where || dwarf_getlocations(&*where, 0, &base, &from, &to, &steps, &count) <= 0 || count == 0) {
        return false;
    }
    const auto last = steps[count - 1].atom;
    return last == DW_OP_fbreg || last == DW_OP_regx || last == DW_OP_stack_value ||
           (last >= DW_OP_reg0 && last <= DW_OP_reg31);
}

Value passed(const Die& dummy, const Type& type, const Value& actual) {
    const auto name = toLower(dummy.name());
    const bool undescribed = gfortran::isClass(type) || type.kind() == Type::Kind::Undescribed;
    const auto wanted = absentValue(type, Absence::NotPresent);
    if (undescribed || type.die().has(DW_AT_data_location) ||
        (type.kind() == Type::Kind::Pointer && !wanted.is(Category::Pointer))) {
        invalid(fmt::format("The argument {} is assumed-shape, polymorphic, allocatable or a pointer, which "
                            "rankdbg cannot pass.",
                            name));
    }
    actual.requirePresent();
    const bool inPlace = actual.memory && actual.address < HeldMemory::start && !actual.scattered;
    const bool text = wanted.is(Category::Character) && actual.is(Category::Character);
    const bool anyAddress = type.kind() == Type::Kind::Void && actual.is(Category::Pointer);
    const auto value = text || anyAddress ? actual : converted(actual, wanted.element);
    if (wanted.isArray() ? !actual.isArray() && !inPlace : actual.isArray()) {
        invalid(fmt::format("The argument {} must be {}.", name, wanted.isArray() ? "an array" : "a scalar"));
    }
    if (takesValue(dummy) || anyAddress) {
        if (!value.is(Category::Integer) && !value.is(Category::Real) && !value.is(Category::Logical) &&
            !anyAddress) {
            invalid(fmt::format("rankdbg cannot pass {} by value.", value.element.name()));
        }
        return value.is(Category::Logical)
                   ? converted(value, Element::of(Category::Integer, value.element.kind))
                   : value;
    }
    const bool same = inPlace && value.element.sameAs(actual.element);
    return same && ((actual.isArray() && actual.dimensions.back().open) || actual.isContiguous())
               ? Value::pointer(actual.address)
               : Value::text(value.bytes());
}

// GDB 13 looks in the wrong registers for these, also where they are parts of a small structure.
bool isMisplacedByGdb(const Element& type, int depth) {
    constexpr int deepest = 32; // a damaged file can hold a ring of types
    const bool part = depth > 0;
    constexpr std::int64_t mostInRegisters = 16;
    if (type.is(Category::Record)) {
        return type.size <= mostInRegisters &&
               std::ranges::any_of(type.type.members(), [&](const auto& member) {
                   const auto inner = absentValue(member.type, Absence::NotPresent).element;
                   const bool address = member.type.kind() == Type::Kind::Pointer;
                   return !address && (depth > deepest || isMisplacedByGdb(inner, depth + 1));
               });
    }
    const bool longDouble = type.is(Category::Real) && (type.kind == 10 || std::is_same_v<Quad, long double>);
    return type.is(Category::Character) ? part || type.size != 1 : type.kind > 8 && (part || !longDouble);
}

[[noreturn]] void resultOutOfReach() {
    invalid(
        "rankdbg cannot fetch a result that is an array, a string or of kind 16, or a derived type of up to "
        "16 bytes that holds one of the last two.");
}

} // namespace

ProgramCall prepareBareCall(Address procedure, const std::optional<Element>& result,
                            const std::vector<Argument>& arguments) {
    if (result && isMisplacedByGdb(*result, 0)) {
        resultOutOfReach();
    }
    ProgramCall call{.procedure = procedure, .result = result};
    for (const auto& [keyword, value] : arguments) {
        if (!keyword.empty() || value.isArray() || value.is(Category::Record) ||
            value.is(Category::Complex) || (value.element.kind > 8 && !value.is(Category::Pointer))) {
            invalid("A function without debug information takes numbers, strings and addresses, such as &x.");
        }
        call.arguments.push_back(value.is(Category::Logical) ? converted(value, Element()) : value);
    }
    return call;
}

Value resultOf(Objects& objects, const Value& procedure, const Value& returned) {
    const Type type = procedure.element.type.target();
    const auto held = std::make_shared<HeldMemory>();
    held->bytes = returned.bytes();
    held->process = objects.memory();
    auto result =
        objects.resolve({type, held, HeldMemory::start, objects.scope().activation().in(type.image())});
    result.variable = result.indirect;
    return result;
}

ProgramCall prepareCall(const Value& procedure, const std::vector<Argument>& arguments) {
    const Type& type = procedure.element.type;
    const auto name = toLower(type.name());
    ProgramCall call{loadNumber<Address>(procedure.bytes().data())};
    call.symbol = type.die().text(type.die().has(DW_AT_linkage_name) ? DW_AT_linkage_name : DW_AT_name);
    if (type.target().kind() == Type::Kind::Pointer) {
        call.result = Element::pointer();
    } else if (type.target().kind() != Type::Kind::Void) {
        call.result = absentValue(type.target(), Absence::NotPresent).element;
    }
    auto dummies = type.die().children();
    std::erase_if(dummies, [](const Die& die) { return die.tag() != DW_TAG_formal_parameter; });
    const bool hiddenResult = !dummies.empty() && dummies.front().name().starts_with("__result");
    const auto kind = type.target().kind();
    if (hiddenResult || kind == Type::Kind::Array || kind == Type::Kind::Reference ||
        kind == Type::Kind::Undescribed || gfortran::isClass(type.target()) ||
        (call.result && isMisplacedByGdb(*call.result, 0))) {
        resultOutOfReach();
    }
    if (type.die().has(DW_AT_static_link)) {
        invalid(fmt::format("{} is an internal procedure, which only its host can call.", name));
    }
    std::map<std::string, Value> actuals;
    std::size_t used = 0;
    for (const Die& dummy : dummies) {
        const auto own = toLower(dummy.name());
        if (own.starts_with('_')) { // a string's length, or whether an optional VALUE is there
            const auto actual = actuals.find(own.substr(1));
            const bool length = actual != actuals.end() && actual->second.is(Category::Character);
            call.arguments.push_back(Value::integer(length ? actual->second.element.size : 1, 8));
            continue;
        }
        const bool positional =
            actuals.size() < arguments.size() && arguments[actuals.size()].keyword.empty();
        const auto actual = positional ? arguments.begin() + std::ssize(actuals)
                                       : std::ranges::find(arguments, own, &Argument::keyword);
        if (actual == arguments.end()) { // the debug information does not say which are optional
            invalid(fmt::format("{} lacks its argument {}. Give the optional ones too.", name, own));
        }
        ++used;
        actuals.emplace(own, actual->value);
        call.arguments.push_back(passed(dummy, Type::of(dummy, type.image()), actual->value));
    }
    if (used != arguments.size()) {
        invalid(fmt::format("{} takes {} arguments, not {}.", name, used, arguments.size()));
    }
    return call;
}

} // namespace rankdbg::values
