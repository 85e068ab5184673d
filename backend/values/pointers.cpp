#include "values/pointers.hpp"

#include "values/intrinsics.hpp"

namespace rankdbg::values {
namespace {

bool isOne(const Value& value, Category category) {
    return value.is(category) && !value.isArray();
}

Address addressHeldBy(const Value& pointer) {
    return static_cast<Address>(pointer.element.load(pointer.bytes().data()));
}

std::int64_t sizeOfTarget(const Value& pointer) {
    const auto size = pointer.pointee      ? pointer.pointee->count() * pointer.pointee->element.size
                      : hasTarget(pointer) ? pointer.element.type.target().size()
                                           : 1;
    if (size <= 0) {
        unavailable("The size of the pointer's target is unknown. Cast it, as in (integer *) p.");
    }
    return size;
}

} // namespace

Value pointerLike(const Value& target, Address address) {
    auto pointer = Value::pointer(address);
    pointer.pointee = std::make_shared<const Value>(
        Value{.element = target.element,
              .dimensions = target.scattered ? std::vector<Dimension>() : target.dimensions,
              .variable = true,
              .pointee = target.pointee,
              .whyOpen = target.whyOpen});
    return pointer;
}

Value pointerTo(const Value& object) {
    if (object.is(Category::Procedure)) {
        return Value::pointer(addressHeldBy(object));
    }
    return pointerLike(object, addressHeldBy(callIntrinsic("c_loc", {{"", object}}, {})));
}

bool hasTarget(const Value& value) {
    using Kind = symbols::Type::Kind;
    if (!isOne(value, Category::Pointer)) {
        return false;
    }
    const auto kind = value.element.type.target().kind();
    return value.pointee || (kind != Kind::Void && kind != Kind::Procedure);
}

Value targetOf(Objects& objects, const Value& pointer) {
    const symbols::Type& type = pointer.element.type;
    if (hasTarget(pointer) && !pointer.pointee) {
        return objects.resolve({type.target(), objects.memory(), addressHeldBy(pointer),
                                objects.scope().activation().in(type.image())});
    }
    if (pointer.indirect && !pointer.pointee) {
        return pointer;
    }
    // As in GDB, a bare address leads to an integer.
    const bool address =
        isOne(pointer, Category::Integer) && (!pointer.variable || pointer.element.kind == 8);
    if (!pointer.pointee && !address) {
        invalid(pointer.is(Category::Pointer)
                    ? "The type of its target is unknown. Cast it, as in *(real*8 *) p."
                    : "* goes before a pointer. In Fortran the pointer's name alone is its target.");
    }
    auto target = pointer.pointee ? *pointer.pointee : Value{.variable = true};
    if (target.is(Category::Record) && !target.element.type.die()) {
        unavailable("It points to a structure or a pointer of C. Print its target in a frame of C.");
    }
    target.memory = objects.memory();
    target.address = addressHeldBy(pointer);
    return target;
}

std::optional<Value> pointerArithmetic(const std::string& sign, const Value& left, const Value& right) {
    if (sign == "+" && isOne(left, Category::Integer) && isOne(right, Category::Pointer)) {
        return pointerArithmetic(sign, right, left);
    }
    if (!isOne(left, Category::Pointer) || (sign != "+" && sign != "-")) {
        return std::nullopt;
    }
    const auto size = sizeOfTarget(left);
    if (sign == "-" && isOne(right, Category::Pointer)) {
        if (size != sizeOfTarget(right)) {
            invalid("The two pointers' targets differ in size. Subtract loc(x), which counts in bytes.");
        }
        return Value::integer((Int{addressHeldBy(left)} - addressHeldBy(right)) / size, 8);
    }
    const auto offset =
        static_cast<Address>(right.asIndex("What is added to a pointer")) * static_cast<Address>(size);
    auto moved = Value::pointer(sign == "+" ? addressHeldBy(left) + offset : addressHeldBy(left) - offset);
    moved.element = left.element;
    moved.pointee = left.pointee;
    return moved;
}

Value inRow(Value first, const Value& count) {
    const auto extent = count.asIndex("The count after @");
    if (first.isArray() || !first.variable || extent < 0) {
        invalid("x@n takes one variable or element, and a count that is not negative.");
    }
    if (first.element.sameAs(Element::text(1))) {
        first.element = Element::text(extent);
    } else {
        first.dimensions = denseDimensions({extent}, first.element.size);
    }
    first.pointee = nullptr;
    return first;
}

} // namespace rankdbg::values
