#include "values/packing.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

// Then come the extents, then the elements.
struct Header {
    Category category = Category::Integer;
    std::int32_t kind = 0;
    std::int64_t size = 0;
    std::int32_t isUnsigned = 0;
    std::int32_t rank = 0;
};

template <class T>
std::string bytesOf(const T& object) {
    return {reinterpret_cast<const char*>(&object), sizeof object};
}

template <class T>
T take(std::string_view& bytes) {
    if (bytes.size() < sizeof(T)) {
        unavailable("Another rank's value has arrived cut short.");
    }
    const auto object = loadNumber<T>(bytes.data());
    bytes.remove_prefix(sizeof object);
    return object;
}

} // namespace

std::string packed(const Value& value) {
    const auto count = value.checkedCount();
    const Element& type = value.element;
    if (type.is(Category::Record) || type.is(Category::Procedure)) {
        invalid("@ takes numbers, logicals or strings to another rank. Name a component.");
    }
    if (count * type.size > mostBytesPacked) {
        unavailable(
            fmt::format("@ takes at most {} MiB to another rank. Take a section, or reduce it inside the @.",
                        mostBytesPacked >> 20));
    }
    auto bytes = bytesOf(Header{type.category, type.kind, type.size, type.isUnsigned ? 1 : 0,
                                static_cast<std::int32_t>(value.dimensions.size())});
    for (const auto extent : value.shape()) {
        bytes += bytesOf(extent);
    }
    return bytes + value.bytes();
}

Value unpacked(std::string_view bytes) {
    const auto header = take<Header>(bytes);
    std::vector<std::int64_t> shape;
    while (std::ssize(shape) < header.rank) {
        shape.push_back(take<std::int64_t>(bytes));
    }
    return Value::ofBytes({header.category, header.kind, header.size, {}, header.isUnsigned != 0},
                          std::string(bytes), shape);
}

} // namespace rankdbg::values
