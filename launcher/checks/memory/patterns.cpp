#include "checks/memory/patterns.hpp"

#include <cwchar>

namespace rankdbg::check {
namespace {

constexpr Word wordSize = sizeof(std::uint64_t);
constexpr Word widestEdge = 512;

char byteOf(std::uint64_t pattern, Word address) {
    return reinterpret_cast<const char*>(&pattern)[address % wordSize];
}

Word lowerEdge(const heap::Layout& layout) {
    return std::max(layout.from, layout.block - widestEdge);
}

Word upperEdge(const heap::Layout& layout) {
    return std::min(layout.to, heap::roundUp(layout.end, wordSize) + widestEdge);
}

} // namespace

void fill(Word from, Word to, std::uint64_t pattern) {
    for (; from < to && from % wordSize != 0; ++from) {
        *pointerTo<char>(from) = byteOf(pattern, from);
    }
    for (; from < to && to % wordSize != 0; --to) {
        *pointerTo<char>(to - 1) = byteOf(pattern, to - 1);
    }
    // The C library fills faster than a loop does, and each pattern is one wide character twice.
    std::wmemset(pointerTo<wchar_t>(from), static_cast<wchar_t>(pattern), (to - from) / sizeof(wchar_t));
}

std::optional<Word> firstChange(Word from, Word to, std::uint64_t pattern) {
    for (; from < to; ++from) {
        while (from % wordSize == 0 && from + wordSize < to && *pointerTo<std::uint64_t>(from) == pattern) {
            from += wordSize;
        }
        if (*pointerTo<char>(from) != byteOf(pattern, from)) {
            return from;
        }
    }
    return std::nullopt;
}

void fillEdges(const heap::Layout& layout) {
    fill(lowerEdge(layout), layout.block, heap::edgePattern);
    fill(layout.end, upperEdge(layout), heap::edgePattern);
}

std::optional<Word> changeInEdges(const heap::Layout& layout) {
    const auto above = firstChange(layout.end, upperEdge(layout), heap::edgePattern);
    return above ? above : firstChange(lowerEdge(layout), layout.block, heap::edgePattern);
}

} // namespace rankdbg::check
