// The intrinsics that ask about an object, and read none of its elements.

#include "values/held_memory.hpp"
#include "values/intrinsics.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

Value count(const Arguments& call, Int number) {
    return Value::integer(number, call.integerResult().kind);
}

// An assumed-rank dummy may be a scalar.
Value perDimension(const Arguments& call, const std::string& name,
                   const std::function<Int(const Dimension&)>& fact) {
    const Value& array = call[name];
    array.requirePresent();
    if (const auto along = call.dimension(array.dimensions.size())) {
        return count(call, fact(array.dimensions[*along]));
    }
    std::vector<Int> facts;
    std::ranges::transform(array.dimensions, std::back_inserter(facts), fact);
    return Value::integers(facts, call.integerResult().kind);
}

Int extentAlong(const Value& array, const Dimension& along) {
    if (!array.dimensions.back().open || along.open) {
        static_cast<void>(array.checkedCount());
    }
    return along.extent;
}

Int lowerBound(const Dimension& along) {
    if (!along.lowerKnown) {
        unavailable("The debug information lacks this array's lower bounds.");
    }
    return along.extent == 0 && !along.open ? 1 : along.lower;
}

Value size(const Arguments& call) {
    const Value& array = call["array"];
    return call.has("dim")
               ? perDimension(call, "array", [&](const auto& along) { return extentAlong(array, along); })
               : count(call, array.checkedCount());
}

Value upperBounds(const Arguments& call) {
    const Value& array = call.array("array");
    return perDimension(call, "array",
                        [&](const auto& along) { return lowerBound(along) + extentAlong(array, along) - 1; });
}

Value status(const Arguments& call, const Value& object, bool applies) {
    if (object.absence == Absence::OptimisedOut ||
        (applies && object.absence == Absence::NotPresent && call.function() != "present")) {
        object.requirePresent();
    }
    if (!applies && object.absence == Absence::None) {
        invalid(fmt::format("{} takes a variable that is allocatable or a pointer.", call.function()));
    }
    return Value::logical(call.function() == "present" ? object.absence != Absence::NotPresent
                                                       : object.absence == Absence::None);
}

bool sameStorage(const Value& one, const Value& other) {
    if (other.absence != Absence::None || one.shape() != other.shape() ||
        one.element.size != other.element.size || one.count() == 0) {
        return false;
    }
    for (std::size_t i = 0; i < one.dimensions.size(); ++i) {
        if (one.dimensions[i].extent > 1 && one.dimensions[i].stride != other.dimensions[i].stride) {
            return false;
        }
    }
    return one.address == other.address;
}

Value associated(const Arguments& call) {
    const Value& pointer = call["pointer"];
    if (pointer.is(Category::Pointer)) {
        const auto address = [](const Value& value) { return Element::pointer().load(value.bytes().data()); };
        const bool same =
            !call.has("target") ||
            address(call.typed("target", {Category::Pointer, Category::Procedure})) == address(pointer);
        return Value::logical(address(pointer) != 0 && same);
    }
    const auto any = status(call, pointer, pointer.indirect);
    return call.has("target") && pointer.absence == Absence::None
               ? Value::logical(sameStorage(pointer, call["target"]))
               : any;
}

Address addressOf(const Value& object) {
    if (object.producer || object.addressOf(0) >= HeldMemory::start) {
        unavailable("It is not in the program's memory, so it has no address.");
    }
    return object.addressOf(0);
}

Value ofModel(const Arguments& call) {
    const auto& name = call.function();
    const bool realsOnly = name != "huge" && name != "digits" && name != "range" && name != "radix";
    const Element& type = call["x"].element;
    if (type.is(Category::Integer) && !realsOnly) {
        const auto digits = 8 * type.kind - 1;
        return name == "huge"
                   ? Value::integer(hugeInteger(type.kind), type.kind)
                   : count(call, name == "digits"  ? digits
                                 : name == "radix" ? 2
                                                   : std::ssize(decimal(hugeInteger(type.kind))) - 1);
    }
    requireType(call["x"], {Category::Real, Category::Complex}, name);
    const auto model = RealModel::of(type.kind);
    if (name == "huge" || name == "tiny" || name == "epsilon") {
        return Value::real(name == "huge"   ? model.huge()
                           : name == "tiny" ? model.tiny()
                                            : model.epsilon(),
                           type.kind);
    }
    const auto decades = [](int bits) { return static_cast<int>(bits * std::log10(2.0)); };
    const std::map<std::string, int> facts = {{"digits", model.digits},
                                              {"radix", 2},
                                              {"precision", decades(model.digits - 1)},
                                              {"range", decades(1 - model.leastExponent)},
                                              {"minexponent", model.leastExponent},
                                              {"maxexponent", model.mostExponent}};
    return count(call, facts.at(name));
}

Value selectedKind(const Arguments& call) {
    const bool real = call.function() == "selected_real_kind";
    const auto has = [&](const std::string& name, const char* fact, const Value& sample) {
        return !call.has(name) ||
               call[name].asInteger(name) <= callIntrinsic(fact, {{"", sample}}, {}).asInteger(fact);
    };
    for (const int kind : real ? std::vector{4, 8, std::is_same_v<Quad, long double> ? 16 : 10, 16}
                               : std::vector{1, 2, 4, 8, 16}) {
        const auto sample = real ? Value::real(0, kind) : Value::integer(0, kind);
        if (has("r", "range", sample) && has("p", "precision", sample)) {
            return count(call, kind);
        }
    }
    unavailable("No kind has such a precision and range.");
}

// A string's length is not known without the string.
const Element& sized(const Value& object) {
    if (object.is(Category::Character) || object.polymorphic) {
        object.requirePresent();
    }
    return object.element;
}

} // namespace

std::vector<Intrinsic> inquiryIntrinsics() {
    using Call = const Arguments&;
    return {
        {"size", "array dim? kind?", size},
        {"shape", "source kind?",
         [](Call call) {
             return perDimension(call, "source",
                                 [&](const auto& along) { return extentAlong(call["source"], along); });
         }},
        {"lbound", "array dim? kind?", [](Call call) { return perDimension(call, "array", lowerBound); }},
        {"ubound", "array dim? kind?", upperBounds},
        {"rank", "a",
         [](Call call) {
             call["a"].requirePresent();
             return count(call, std::ssize(call["a"].dimensions));
         }},
        {"allocated", "array", [](Call call) { return status(call, call["array"], call["array"].indirect); }},
        {"associated c_associated", "pointer target?", associated},
        {"present", "a", [](Call call) { return status(call, call["a"], true); }},
        {"is_contiguous", "array",
         [](Call call) { return Value::logical(call.array("array").isContiguous()); }},
        {"same_type_as", "a b",
         [](Call call) { return Value::logical(sized(call["a"]).sameAs(sized(call["b"]))); }},
        {"len", "string kind?",
         [](Call call) {
             const Element& text = sized(call.typed("string", {Category::Character}));
             return count(call, text.size / text.kind);
         }},
        {"kind", "x",
         [](Call call) {
             using enum Category;
             return count(call, call.typed("x", {Integer, Real, Complex, Logical, Character}).element.kind);
         }},
        {"bit_size", "i",
         [](Call call) {
             const int kind = call.typed("i", {Category::Integer}).element.kind;
             return Value::integer(Int{8} * kind, kind);
         }},
        {"storage_size", "a kind?", [](Call call) { return count(call, Int{8} * sized(call["a"]).size); }},
        {"sizeof c_sizeof", "x",
         [](Call call) { return Value::integer(Int{call["x"].count()} * call["x"].element.size, 8); }},
        {"selected_real_kind", "p? r?", selectedKind},
        {"selected_int_kind", "r", selectedKind},
        {"loc", "x", [](Call call) { return Value::integer(addressOf(call["x"]), 8); }},
        {"c_loc", "x", [](Call call) { return Value::pointer(addressOf(call["x"])); }},
        {"huge tiny epsilon digits precision range radix minexponent maxexponent", "x", ofModel},
    };
}

} // namespace rankdbg::values
