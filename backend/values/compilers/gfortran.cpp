#include "values/compilers/gfortran.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values::gfortran {
namespace {

using symbols::Die;
using symbols::Type;

// An array's descriptor since GCC 8, on a 64-bit processor.
struct Descriptor {
    Address data;
    std::int64_t offset;
    std::int64_t elementSize;
    std::int32_t version;
    std::int8_t rank;
    std::int8_t type;
    std::int16_t attribute;
    std::int64_t span; // what the strides count in
};
struct Bounds {
    std::int64_t stride;
    std::int64_t lower;
    std::int64_t upper;
};

Bounds boundsAt(symbols::Memory& memory, Address descriptor, std::size_t dimension) {
    return memory.load<Bounds>(descriptor + sizeof(Descriptor) + dimension * sizeof(Bounds));
}

std::optional<symbols::Member> memberNamed(const Type& record, std::string_view name) {
    const auto members = record.members();
    const auto found = std::ranges::find(members, name, &symbols::Member::name);
    return found == members.end() || !found->offset ? std::nullopt : std::optional(*found);
}

std::int64_t field(symbols::Memory& memory, Address record, const Type& type, std::string_view name) {
    const auto member = memberNamed(type, name);
    if (!member) {
        symbols::damaged(fmt::format("{} lacks {}", type.name(), name));
    }
    return memory.load<std::int64_t>(record + static_cast<Address>(member->offset.value_or(0)));
}

Die siblingNamed(const symbols::Activation& activation, const Die& variable,
                 std::initializer_list<std::string> names) {
    const Die parent = variable ? activation.image().binary->parentOf(variable) : Die();
    for (const Die& sibling : parent.children()) {
        if (std::ranges::find(names, sibling.name()) != names.end()) {
            return sibling;
        }
    }
    return {};
}

// The name of a table's symbol is that of its type: __shapes_MOD___vtab_shapes_Brick, or __vtab_REAL_8_.3.
Element dynamicType(Objects& objects, Address table, std::int64_t size, const Type& declared) {
    constexpr std::string_view mark = "__vtab_";
    const auto symbol = objects.program().symbolAt(table).value_or("");
    const auto start = symbol.find(mark);
    if (start == std::string::npos || symbol.find('+') != std::string::npos) {
        unavailable("Its dynamic type is unknown: it is not set yet, or the program's symbols are stripped.");
    }
    const auto name = symbol.substr(start + mark.size(), symbol.find('.') - start - mark.size());
    const auto words = split(name, '_');
    const int kind = parseInt(words.size() > 1 ? words[1] : "").value_or(0);
    for (const auto category :
         {Category::Integer, Category::Real, Category::Complex, Category::Logical, Category::Character}) {
        if (kind > 0 && Element{category}.name().starts_with(toLower(words[0]) + '(') &&
            words[0] != toLower(words[0])) {
            return category == Category::Character ? Element::text(1, kind == 4 ? 4 : 1)
                                                   : Element::of(category, kind);
        }
    }
    // The table's own type points to the type that it stands for, even where a long name is hashed.
    const auto image = objects.program().imageAt(table).value_or(declared.image());
    const auto home = objects.scope().modules().named(symbol.substr(2, symbol.find("_MOD_") - 2));
    const auto entry = home ? symbols::Modules::declaredIn(*home, toLower(std::string(mark) + name))
                            : std::vector<symbols::Symbol>();
    auto type = entry.empty() ? Type() : Type::of(entry.front().die, entry.front().image);
    type = memberNamed(type, "_def_init").value_or(symbols::Member()).type.target();
    const auto capital = std::ranges::find_if(name, [](char c) { return c >= 'A' && c <= 'Z'; });
    const auto plain = toLower(std::string(capital, name.end()));
    if (type.kind() != Type::Kind::Record && declared.die().named(plain)) {
        type = declared;
    }
    if (type.kind() != Type::Kind::Record && image.binary != nullptr) {
        const auto& globals = symbols::Catalogue::of(*image.binary).globals();
        for (auto [found, last] = globals.equal_range(plain); found != last; ++found) {
            type = Type(found->second, image).size() == size ? Type(found->second, image) : type;
        }
    }
    if (type.kind() != Type::Kind::Record || type.size() != size) {
        unavailable(fmt::format(
            "Its dynamic type is {}, which has no debug information. Compile its module with -g.", plain));
    }
    return {Category::Record, 0, size, type};
}

// For each dummy array that it uses, a procedure has an unnamed pointer with the type and bounds as declared.
std::optional<Value> declaredTwin(Objects& objects, const Object& dummy, const Value& array, int depth) {
    std::optional<Value> agreed;
    for (const Die& sibling : dummy.activation.image().binary->parentOf(dummy.variable).children()) {
        const auto type = Type::of(sibling, dummy.type.image());
        if (sibling.tag() != DW_TAG_variable || !sibling.name().empty() ||
            type.kind() != Type::Kind::Pointer || type.target().kind() != Type::Kind::Array ||
            (array.isArray() && type.target().subranges().size() != array.dimensions.size())) {
            continue;
        }
        const auto data =
            symbols::attempt([&] { return static_cast<Address>(dummy.activation.integerIn(sibling)); });
        if (data ? *data != array.address : !array.isArray()) {
            continue;
        }
        const Object object{type.target(), dummy.memory, array.address, dummy.activation};
        auto twin = symbols::attempt([&] { return objects.resolve(object, depth + 1); });
        if (!twin) {
            return std::nullopt;
        }
        const auto sameBound = [](const Dimension& one, const Dimension& other) {
            return one.lower == other.lower;
        };
        if (agreed && !(agreed->element.sameAs(twin->element) &&
                        std::ranges::equal(agreed->dimensions, twin->dimensions, sameBound))) {
            return std::nullopt;
        }
        agreed = std::move(*twin);
    }
    return agreed;
}

symbols::Catalogue& catalogueOf(const Object& object) {
    return symbols::Catalogue::of(*object.activation.image().binary);
}

bool hasEnd(const Die& subrange) {
    return subrange.has(DW_AT_upper_bound) || subrange.has(DW_AT_count);
}

// Whether a subrange has the bounds that the source has.
bool describes(const Die& subrange, std::string_view written) {
    const auto ends = splitOutside(written, ':');
    const bool fromOne = ends.size() < 2 || ends.front() == "1";
    const bool placeholder =
        subrange.number(DW_AT_lower_bound) == 0 && !hasEnd(subrange) && (fromOne || ends.front() != "0");
    return ends.empty() || (!placeholder && (fromOne || subrange.has(DW_AT_lower_bound)) &&
                            (ends.back() == "*" || hasEnd(subrange)));
}

Element elementIn(const Descriptor& descriptor, const Object& object) {
    constexpr std::array categories = {Category::Integer, Category::Logical, Category::Real,
                                       Category::Complex};
    constexpr int character = 6;
    if (descriptor.type == character || object.length) {
        return Element::text(object.length.value_or(descriptor.elementSize));
    }
    // Sixteen bytes may be real(10) or real(16).
    const auto kind = descriptor.elementSize / (descriptor.type == 4 ? 2 : 1);
    if (descriptor.type < 1 || descriptor.type > 4 || kind > 8) {
        unavailable(
            "gfortran has not described this array's elements here. Look at it in the caller, with `up`.");
    }
    return Element::of(categories.at(static_cast<std::size_t>(descriptor.type) - 1), kind);
}

// A descriptor has the bounds of the caller's array, which are a dummy's only if that is allocatable or a
// pointer.
void declareLowerBounds(Value& array, const std::optional<Value>& twin, const syntax::Declaration* declared) {
    const auto written = split(declared != nullptr ? std::string_view(declared->shape) : "", ',');
    for (std::size_t i = 0; i < array.dimensions.size(); ++i) {
        std::optional<std::int64_t> lower;
        if (twin) {
            lower = twin->dimensions[i].lower;
        } else if (written.size() == array.dimensions.size() && written[i].ends_with(':')) {
            lower = written[i] == ":" ? 1 : parseInt(written[i].substr(0, written[i].size() - 1));
        }
        array.dimensions[i].lower = lower.value_or(1);
        array.dimensions[i].lowerKnown = lower.has_value();
    }
}

} // namespace

bool isClass(const Type& type) {
    return type.name().starts_with("__class_") && memberNamed(type, "_data") && memberNamed(type, "_vptr");
}

Value polymorphic(Objects& objects, const Object& object, int depth) {
    auto& memory = *object.memory;
    const auto data = memberNamed(object.type, "_data").value_or(symbols::Member());
    const auto table = memberNamed(object.type, "_vptr").value_or(symbols::Member());
    const auto name = object.type.name();
    auto value = absentValue(object.type, name.ends_with('a')   ? Absence::NotAllocated
                                          : name.ends_with('p') ? Absence::NotAssociated
                                                                : Absence::NotPresent);
    const auto address = static_cast<Address>(field(memory, object.address, object.type, "_data"));
    if (address == 0) {
        return value;
    }
    const auto tableAddress = static_cast<Address>(field(memory, object.address, object.type, "_vptr"));
    const auto size = field(memory, tableAddress, table.type.target(), "_size");
    auto element = dynamicType(objects, tableAddress, size, value.element.type);
    if (element.is(Category::Character)) {
        element = Element::text(field(memory, object.address, object.type, "_len"), element.kind);
    }
    if (data.type.kind() != Type::Kind::Pointer) {
        const Object inner{data.type, object.memory, object.address, object.activation, {}, object.variable};
        value = objects.resolve(inner, depth + 1);
    }
    for (std::size_t i = 0; i < value.dimensions.size(); ++i) { // the program, too, steps by the dynamic size
        value.dimensions[i].stride =
            static_cast<std::int64_t>(Int{boundsAt(memory, object.address, i).stride} * element.size);
    }
    return {.element = element,
            .dimensions = value.dimensions,
            .memory = object.memory,
            .address = address,
            .variable = true,
            .indirect = true,
            .polymorphic = true};
}

bool isUndescribedArray(const Type& type) {
    constexpr int firstWithThisDescriptor = 8;
    const auto words = split(type.die().producer(), ' '); // GNU Fortran2008 12.2.0
    return type.kind() == Type::Kind::Undescribed && type.die().byGfortran() && words.size() > 2 &&
           parseInt(split(words[2], '.').front()).value_or(0) >= firstWithThisDescriptor;
}

Value undescribedArray(Objects& objects, const Object& object, int depth) {
    constexpr int highestRank = 15;
    const auto descriptor = object.memory->load<Descriptor>(object.address);
    const bool dummy = object.variable.tag() == DW_TAG_formal_parameter;
    const auto* declared = dummy ? catalogueOf(object).declarationOf(object.variable) : nullptr;
    const Die length =
        siblingNamed(object.activation, object.variable, {'_' + std::string(object.variable.name())});
    const bool deferred = !dummy || (declared != nullptr && declared->deferred) ||
                          Type::of(length, object.type.image()).kind() == Type::Kind::Pointer;
    Value array{.element = Element::text(0),
                .memory = object.memory,
                .address = descriptor.data,
                .variable = true,
                .indirect = deferred};
    if (descriptor.data == 0) {
        array.absence = deferred ? Absence::NotAllocated : Absence::NotPresent;
        return array;
    }
    if (descriptor.rank < 1 || descriptor.rank > highestRank || descriptor.elementSize < 0 ||
        object.length.value_or(0) < 0) {
        unavailable("Its descriptor is absurd. Perhaps it is not set yet.");
    }
    array.dimensions.resize(static_cast<std::size_t>(descriptor.rank));
    auto twin = deferred ? std::nullopt : declaredTwin(objects, object, array, depth);
    array.element = twin ? twin->element : elementIn(descriptor, object);
    for (std::size_t i = 0; i < array.dimensions.size(); ++i) {
        const auto [stride, lower, upper] = boundsAt(*object.memory, object.address, i);
        const auto unit = deferred ? array.element.size : std::max(descriptor.span, array.element.size);
        array.dimensions[i] = {lower, extentOf(lower, upper), static_cast<std::int64_t>(Int{stride} * unit)};
    }
    if (!deferred) {
        declareLowerBounds(array, twin, declared);
    }
    return array;
}

// Dummies such as `character(*) names(n)` are artificial too.
bool mayHaveTwin(const Die& dummy, const Type& array) {
    const auto subranges = array.subranges();
    return dummy.flag(DW_AT_artificial) && !subranges.empty() && !hasEnd(subranges.back());
}

const syntax::Declaration* undescribedBounds(const Die& dummy, const Type& array) {
    const auto* declared = symbols::Catalogue::of(*array.image().binary).declarationOf(dummy);
    return declared == nullptr || !declared->certain || declared->shape.empty() ||
                   std::ranges::equal(array.subranges(), splitOutside(declared->shape, ','), describes)
               ? nullptr
               : declared;
}

std::optional<std::vector<Dimension>> lostBounds(Objects& objects, const Object& object, const Value& array,
                                                 int depth) {
    if (mayHaveTwin(object.variable, object.type)) {
        if (const auto twin = declaredTwin(objects, object, array, depth)) {
            return twin->dimensions;
        }
    }
    const auto* declared = undescribedBounds(object.variable, object.type);
    if (declared == nullptr) {
        return std::nullopt;
    }
    const auto bound = [&](std::string_view text) {
        const auto number = objects.unchanging(text, *catalogueOf(object).unitAround(object.variable));
        if (!number) {
            unavailable(fmt::format(
                "The compiler has not kept its bounds ({}), and they may have changed since the call. "
                "Look at it in the caller, with `up`.",
                declared->shape));
        }
        return *number;
    };
    std::vector<Dimension> dimensions;
    for (const auto text : splitOutside(declared->shape, ',')) {
        const auto ends = splitOutside(text, ':');
        Dimension along{.lower = ends.size() > 1 ? bound(ends.front()) : 1, .open = ends.back() == "*"};
        along.extent = along.open ? 0 : extentOf(along.lower, bound(ends.back()));
        along.stride =
            dimensions.empty()
                ? array.element.size
                : static_cast<std::int64_t>(Int{dimensions.back().stride} * dimensions.back().extent);
        dimensions.push_back(along);
    }
    return dimensions;
}

std::optional<std::int64_t> hiddenLength(const symbols::Activation& activation, const Die& variable) {
    const std::string name(variable.name());
    const auto linkage = variable.text(DW_AT_linkage_name);
    Die length = siblingNamed(activation, variable, {'_' + name, '.' + name});
    if (linkage.starts_with("__")) { // that of a module's variable lies outside the module
        for (const Die& sibling : variable.unit().children()) {
            length = sibling.name() == "_F." + std::string(linkage.substr(2)) ? sibling : length;
        }
    }
    const auto kind = Type::of(length, activation.image()).kind();
    const auto number = symbols::attempt([&] {
        const auto stored = activation.integerIn(length);
        return kind == Type::Kind::Pointer
                   ? activation.memory().load<std::int64_t>(static_cast<Address>(stored))
                   : stored;
    });
    return kind != Type::Kind::Logical && number ? std::optional(*number) : std::nullopt;
}

Die presenceFlag(const symbols::Activation& activation, const Die& variable) {
    const Die flag = siblingNamed(activation, variable, {'_' + std::string(variable.name())});
    return Type::of(flag, activation.image()).kind() == Type::Kind::Logical ? flag : Die();
}

} // namespace rankdbg::values::gfortran
