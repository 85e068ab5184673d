#include "values/value.hpp"

#include "values/held_memory.hpp"

#include <fmt/format.h>

namespace rankdbg::values {
namespace {

Address displaced(Address address, std::int64_t steps, std::int64_t stride) {
    return address + static_cast<Address>(steps) * static_cast<Address>(stride);
}

// Dimensions that follow on in memory are one, so that a(3,1000000) is not read three at a time.
Dimension firstRun(const Value& array) {
    Dimension run{.extent = 1, .stride = array.element.size};
    for (const auto& next : array.dimensions) {
        if (run.extent == 1) {
            run = next;
        } else if (next.extent == 1 || next.stride == run.stride * run.extent) {
            run.extent *= next.extent;
        } else {
            break;
        }
    }
    return run;
}

void readStrided(const Value& array, std::int64_t first, std::int64_t count, char* to) {
    constexpr std::int64_t widestGap = 1024; // beyond it, a call for each element is cheaper than the gaps
    constexpr std::int64_t longestRun = 8192;
    const auto size = array.element.size;
    const auto along = firstRun(array);
    const auto stride = along.stride;
    std::string span;
    for (std::int64_t done = 0, run = 0; done < count; done += run, to += run * size) {
        const auto address = array.addressOf(first + done);
        run = std::min(count - done, along.extent - (first + done) % along.extent);
        if (stride == size || run == 1 || std::abs(stride) > widestGap) {
            run = stride == size ? run : 1;
            array.memory->read(address, {to, static_cast<std::size_t>(run * size)});
            continue;
        }
        run = std::min(run, longestRun);
        const auto lowest = std::min<std::int64_t>((run - 1) * stride, 0);
        span.resize(static_cast<std::size_t>((run - 1) * std::abs(stride) + size));
        array.memory->read(displaced(address, lowest, 1), span);
        for (std::int64_t i = 0; i < run; ++i) {
            std::copy_n(span.data() + i * stride - lowest, size, to + i * size);
        }
    }
}

std::string boundsOf(const Value& array) {
    std::vector<std::string> bounds;
    bounds.reserve(array.dimensions.size());
    for (const auto& dimension : array.dimensions) {
        bounds.push_back(fmt::format("{}:{}", dimension.lower, Int{dimension.lower} + dimension.extent - 1));
    }
    return fmt::format("({})", fmt::join(bounds, ","));
}

} // namespace

std::string describe(Absence absence) {
    return absence == Absence::NotAllocated    ? "not allocated"
           : absence == Absence::NotAssociated ? "not associated"
           : absence == Absence::NotPresent    ? "not present"
                                               : "optimized out";
}

std::string describeShape(const std::vector<std::int64_t>& shape) {
    return shape.empty() ? "a scalar" : fmt::format("({})", fmt::join(shape, ","));
}

void requireConformable(const Value& left, const Value& right) {
    if (left.isArray() && right.isArray() && left.shape() != right.shape()) {
        unavailable(fmt::format("The shapes {} and {} do not conform.", describeShape(left.shape()),
                                describeShape(right.shape())));
    }
}

void requireHoldable(Int count, std::int64_t elementSize) {
    if (count > mostBytesHeld / std::max<std::int64_t>(elementSize, 1)) {
        unavailable(fmt::format("That needs a copy of {} elements, and the limit is {} MiB. Take a section.",
                                decimal(count), mostBytesHeld >> 20));
    }
}

std::vector<Dimension> denseDimensions(const std::vector<std::int64_t>& shape, std::int64_t elementSize) {
    std::vector<Dimension> dimensions;
    for (const auto extent : shape) {
        dimensions.push_back({1, extent, elementSize});
        if (__builtin_mul_overflow(elementSize, extent, &elementSize)) {
            unavailable("The shape " + describeShape(shape) + " is too large for any memory.");
        }
    }
    return dimensions;
}

Value Value::ofBytes(Element element, std::string bytes, const std::vector<std::int64_t>& shape) {
    auto held = std::make_shared<HeldMemory>();
    held->bytes = std::move(bytes);
    return {element, denseDimensions(shape, element.size), std::move(held), HeldMemory::start};
}

Value Value::computed(Element element, const std::vector<std::int64_t>& shape, Producer producer) {
    const Value lazy{.element = element,
                     .dimensions = denseDimensions(shape, element.size),
                     .producer = std::move(producer)};
    return shape.empty() ? ofBytes(element, lazy.bytes()) : lazy;
}

Value Value::integer(Int number, int kind) {
    auto scalar = integers({number}, kind);
    scalar.dimensions.clear();
    return scalar;
}

Value Value::integers(const std::vector<Int>& numbers, int kind) {
    for (const Int number : numbers) {
        while (number > hugeInteger(kind) || number < -hugeInteger(kind) - 1) {
            kind *= 2;
        }
    }
    std::string bytes;
    for (const Int& number : numbers) {
        bytes.append(reinterpret_cast<const char*>(&number), static_cast<std::size_t>(kind));
    }
    return ofBytes(Element::of(Category::Integer, kind), std::move(bytes), {std::ssize(numbers)});
}

Value Value::real(Quad number, int kind) {
    return computed(Element::of(Category::Real, kind), {}, [&](std::int64_t, std::int64_t, char* to) {
        withReal(kind, [&](auto zero) { storeNumber(to, static_cast<decltype(zero)>(number)); });
    });
}

Value Value::logical(bool holds) {
    auto value = integer(holds ? 1 : 0);
    value.element.category = Category::Logical;
    return value;
}

Value Value::text(std::string characters) {
    const auto element = Element::text(std::ssize(characters));
    return ofBytes(element, std::move(characters));
}

Value Value::pointer(Address address) {
    return ofBytes(Element::pointer(), {reinterpret_cast<const char*>(&address), sizeof address});
}

void Value::requirePresent() const {
    if (absence == Absence::OptimisedOut) {
        symbols::optimisedOut();
    }
    if (absence != Absence::None) {
        unavailable("It is " + describe(absence) + '.');
    }
}

std::vector<std::int64_t> Value::shape() const {
    requirePresent();
    std::vector<std::int64_t> extents;
    for (const auto& dimension : dimensions) {
        if (dimension.open) {
            unavailable((whyOpen.empty() ? "The array's size is assumed, and so unknown." : whyOpen) +
                        " Give its last bound, as in a(1:n).");
        }
        extents.push_back(dimension.extent);
    }
    return extents;
}

std::int64_t Value::count() const {
    constexpr Int mostBytes = Int{1} << 48; // no process has a larger address space
    Int elements = 1;
    for (const auto extent : shape()) {
        elements = std::min(elements * extent, mostBytes + 1);
    }
    if (elements * std::max<std::int64_t>(element.size, 1) > mostBytes) {
        unavailable(fmt::format("Its bounds {} are absurd. Perhaps they are not set yet.", boundsOf(*this)));
    }
    return static_cast<std::int64_t>(elements);
}

std::int64_t Value::checkedCount() const {
    const auto elements = count();
    if (isArray() && elements > 0 && memory && !scattered && element.size > 0) {
        try {
            memory->load<char>(addressOf(elements - 1));
        } catch (const symbols::Problem& problem) {
            if (problem.kind() != ErrorKind::Unavailable) {
                throw;
            }
            unavailable(fmt::format(
                "{} That is where its bounds {} end: perhaps they are not set yet, or it was freed.",
                problem.what(), boundsOf(*this)));
        }
    }
    return elements;
}

Address Value::addressOf(std::int64_t number) const {
    requirePresent();
    if (scattered) {
        return scattered(number);
    }
    auto found = address;
    for (auto dimension = dimensions.begin(); number > 0 && dimension != dimensions.end(); ++dimension) {
        found = displaced(found, number % dimension->extent, dimension->stride);
        number /= dimension->extent;
    }
    return found;
}

void Value::read(std::int64_t first, std::int64_t count, char* to) const {
    requirePresent();
    if (count == 0 || element.size == 0) {
        return;
    }
    if (producer) {
        producer(first, count, to);
    } else if (!scattered) {
        readStrided(*this, first, count, to);
    } else {
        for (std::int64_t i = 0; i < count; ++i) {
            memory->read(scattered(first + i), {to + i * element.size, elementSize()});
        }
    }
}

void Value::forEachPiece(const std::function<void(std::int64_t, std::int64_t, const char*)>& use) const {
    constexpr std::int64_t mostElements = 16384;
    constexpr std::int64_t mostBytes = 262144;
    const auto elements = checkedCount();
    const auto piece =
        std::clamp<std::int64_t>(mostBytes / std::max<std::int64_t>(element.size, 1), 1, mostElements);
    requireHoldable(1, element.size);
    std::string buffer(static_cast<std::size_t>(std::min(piece, elements)) * elementSize(), '\0');
    for (std::int64_t first = 0; first < elements; first += piece) {
        read(first, std::min(piece, elements - first), buffer.data());
        use(first, std::min(piece, elements - first), buffer.data());
    }
}

std::string Value::bytes() const {
    requireHoldable(count(), element.size);
    std::string all;
    forEachPiece([&](std::int64_t, std::int64_t some, const char* piece) {
        all.append(piece, static_cast<std::size_t>(some) * elementSize());
    });
    return all;
}

Value Value::at(std::int64_t number) const {
    if (producer) {
        return computed(element, {}, [&](std::int64_t, std::int64_t, char* to) { read(number, 1, to); });
    }
    return {.element = element, .memory = memory, .address = addressOf(number), .variable = variable};
}

std::vector<std::int64_t> Value::subscriptsOf(std::int64_t number) const {
    std::vector<std::int64_t> found;
    auto dimension = dimensions.begin();
    for (std::size_t i = 0; i < std::max(subscripts.size(), dimensions.size()); ++i) {
        const auto along = subscripts.empty() ? Subscript{dimension->lower} : subscripts[i];
        found.push_back(along.fixed ? along.first : along.first + along.step * (number % dimension->extent));
        number /= along.fixed ? 1 : dimension++->extent;
    }
    return found;
}

bool Value::isContiguous() const {
    const auto run = firstRun(*this);
    return !scattered && (count() <= 1 || (run.extent == count() && run.stride == element.size));
}

Value Value::copy() const {
    auto held = std::make_shared<HeldMemory>();
    held->bytes = bytes();
    held->process = memory;
    Value made{element, denseDimensions(shape(), element.size), std::move(held), HeldMemory::start};
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        made.dimensions[i].lower = dimensions[i].lower;
        made.dimensions[i].lowerKnown = dimensions[i].lowerKnown;
    }
    made.subscripts = subscripts;
    made.pointee = pointee;
    return made;
}

Int Value::asInteger(std::string_view what) const {
    requirePresent();
    if (isArray() || !is(Category::Integer)) {
        invalid(fmt::format("{} must be one integer, not {}{}.", what, isArray() ? "an array of " : "",
                            element.name()));
    }
    return element.load(bytes().data());
}

std::int64_t Value::asIndex(std::string_view what) const {
    constexpr Int most = Int{1} << 60; // so that sums of a few cannot overflow
    const auto number = asInteger(what);
    if (number > most || number < -most) {
        unavailable(fmt::format("{} is {}, which is absurd.", what, decimal(number)));
    }
    return static_cast<std::int64_t>(number);
}

} // namespace rankdbg::values
