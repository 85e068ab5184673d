#include "agent/array_reader.hpp"

#include "model/numbers.hpp"

#include <sys/uio.h>

namespace rankdbg::agent {

std::int64_t ArrayLayout::count() const {
    std::int64_t elements = 1;
    for (const auto& dimension : dimensions) {
        elements *= dimension.extent;
    }
    return elements;
}

// Strides are measured between elements, so that descriptors, sections and components need no case each.
Task<Result<ArrayLayout>> layoutOf(Scope& scope, Item array) {
    if (array.absent) {
        co_return fail("It is " + *array.absent + '.');
    }
    if (!array.isArray()) {
        co_return fail(
            scope.how().fortran
                ? "It is not an array."
                : "It is not an array or a contiguous container. For a pointer, write p[0]@COUNT.");
    }
    const auto shape = array.shape();
    if (!shape) {
        co_return fail(shape.error());
    }
    const Offsets origin(shape->size());
    const auto first = co_await scope.element(array, origin);
    if (!first) {
        co_return fail(first.error());
    }
    const bool empty = elementCount(*shape) == 0;
    const auto dtype = co_await scope.numberType(*first);
    const auto start = co_await scope.addressOf(first->text);
    if (!empty && (!start || !dtype)) {
        co_return fail(start ? Error{"Its elements are not numbers of a kind that can be read. For "
                                     "structures in Fortran, name a component, as in a%x."}
                             : start.error());
    }
    ArrayLayout layout{start.value_or(0), dtype.value_or("f8")};
    for (std::size_t i = 0; i < shape->size(); ++i) {
        auto address = Result<mi::Address>(layout.start);
        if (auto place = origin; !empty && (*shape)[i] > 1) {
            place[i] = 1;
            const auto neighbour = co_await scope.element(array, place);
            address = co_await scope.addressOf(neighbour.value_or(Item()).text);
        }
        if (!address) {
            co_return fail(address.error());
        }
        layout.dimensions.push_back({(*shape)[i], static_cast<std::int64_t>(*address - layout.start)});
    }
    if (!scope.how().fortran) {
        std::ranges::reverse(layout.dimensions);
    }
    co_return layout;
}

ArrayReader::ArrayReader(ArrayLayout layout, int pid, Fallback fallback)
    : layout_(std::move(layout)), pid_(pid), fallback_(std::move(fallback)) {
    // Dimensions that follow on in memory are one, so that a(3,1000000) is not read three at a time.
    std::vector<ArrayLayout::Dimension> joined = {{1, 0}};
    for (const auto& next : layout_.dimensions) {
        auto& last = joined.back();
        if (last.extent == 1) {
            last = next;
        } else if (next.extent == 1 || next.stride == last.stride * last.extent) {
            last.extent *= next.extent;
        } else {
            joined.push_back(next);
        }
    }
    layout_.dimensions = std::move(joined);
}

ArrayReader::ArrayReader(ArrayLayout layout, const Scope& scope)
    : ArrayReader(std::move(layout), scope.workspace().facts.pid,
                  [&scope](mi::Address address, std::size_t size) {
                      return scope.gdb().readMemory(scope.how().context.thread, address, size);
                  }) {}

Task<Result<>> ArrayReader::copy(mi::Address address, char* to, std::size_t size) {
    const iovec local{to, size};
    const iovec remote{reinterpret_cast<void*>(address), size}; // NOLINT(performance-no-int-to-ptr)
    if (pid_ > 0 && ::process_vm_readv(pid_, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size)) {
        co_return Result<>();
    }
    co_return (co_await fallback_(address, size)).map([&](const std::string& bytes) {
        bytes.copy(to, size);
    });
}

Task<Result<std::string>> ArrayReader::read(std::int64_t first, std::int64_t count) {
    constexpr std::int64_t widestGap = 1024; // beyond it, a call for each element is cheaper than the gaps
    constexpr std::int64_t longestRun = 8192;
    const auto size = static_cast<std::int64_t>(sizeOfNumber(layout_.dtype));
    const auto [extent, stride] = layout_.dimensions.front();
    std::string bytes(static_cast<std::size_t>(count * size), '\0');
    std::string span;
    for (std::int64_t done = 0; done < count;) {
        auto address = layout_.start;
        auto number = first + done;
        for (const auto& dimension : layout_.dimensions) {
            address += static_cast<mi::Address>(number % dimension.extent * dimension.stride);
            number /= dimension.extent;
        }
        auto run = std::min(count - done, extent - (first + done) % extent);
        char* const to = bytes.data() + done * size;
        Result<> copied;
        if (stride == size) {
            copied = co_await copy(address, to, static_cast<std::size_t>(run * size));
        } else {
            run = std::abs(stride) > widestGap ? 1 : std::min(run, longestRun);
            const auto lowest = std::min<std::int64_t>((run - 1) * stride, 0);
            span.resize(static_cast<std::size_t>((run - 1) * std::abs(stride) + size));
            copied = co_await copy(address + static_cast<mi::Address>(lowest), span.data(), span.size());
            for (std::int64_t i = 0; i < run; ++i) {
                std::copy_n(span.data() + i * stride - lowest, size, to + i * size);
            }
        }
        if (!copied) {
            co_return fail(copied.error());
        }
        done += run;
    }
    co_return bytes;
}

} // namespace rankdbg::agent
