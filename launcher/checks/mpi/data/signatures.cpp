#include "checks/mpi/data/signatures.hpp"

#include "checks/findings.hpp"
#include "rank_abi/mpi_records.hpp"

#include <algorithm>

namespace rankdbg::check {
namespace {

Digest joined(Digest first, Digest second) {
    return {first.hash * second.power + second.hash, first.power * second.power};
}

Digest repeated(Digest once, std::int64_t times) {
    Digest whole;
    for (; times > 0; times /= 2, once = joined(once, once)) {
        whole = times % 2 != 0 ? joined(whole, once) : whole;
    }
    return whole;
}

std::optional<Digest> prefixOf(const Pattern& pattern, std::int64_t bytes) {
    auto digest = repeated(pattern.digest, bytes / pattern.size);
    auto left = bytes % pattern.size;
    for (auto part = pattern.parts.begin(); left > 0 && part != pattern.parts.end(); ++part) {
        const auto taken = std::min(left, part->bytes);
        const auto inner = prefixOf(*part->pattern, taken);
        if (!inner) {
            return std::nullopt;
        }
        digest = joined(digest, *inner);
        left -= taken;
    }
    return left == 0 ? std::optional(digest) : std::nullopt;
}

bool haveOtherNames(const Amount& one, const Amount& other) {
    return one.elements != other.elements && one.elements != 0 && other.elements != 0 && one.bytes > 0;
}

} // namespace

Pattern::Ptr patternOf(TypeName name, std::int64_t size) {
    if (name == 0 || size <= 0) {
        return nullptr;
    }
    const auto& type = namedType(name);
    if (type.madeOf != nullptr && type.scalar != Scalar::Any) {
        return patternOf(typeNamed(type.madeOf), size / 2);
    }
    if (constexpr std::int64_t index = sizeof(int); type.madeOf != nullptr) {
        return patternOf({{patternOf(typeNamed(type.madeOf), size - index), size - index},
                          {patternOf(typeNamed("MPI_INT"), index), index}});
    }
    size /= type.family == Family::Complex ? 2 : 1;
    constexpr std::uint64_t base = 0x9e3779b97f4a7c15;
    const Digest digest{mpi::mix(static_cast<unsigned>(type.scalar), static_cast<std::uint64_t>(size)), base};
    return type.scalar == Scalar::Any ? nullptr
                                      : std::make_shared<Pattern>(Pattern{size, type.scalar, name, digest});
}

Pattern::Ptr patternOf(std::vector<Pattern::Part> parts) {
    std::erase_if(parts, [](const Pattern::Part& part) { return part.bytes == 0; });
    if (parts.empty() || std::ranges::count(parts, nullptr, &Pattern::Part::pattern) > 0) {
        return nullptr;
    }
    Pattern whole;
    const auto first = parts.front().pattern;
    bool uniform = true;
    for (const auto& [pattern, bytes] : parts) {
        uniform = uniform && pattern->digest.hash == first->digest.hash && pattern->name == first->name;
        whole.size += bytes;
        whole.digest = joined(whole.digest, repeated(pattern->digest, bytes / pattern->size));
    }
    whole.parts = std::move(parts);
    return uniform ? first : std::make_shared<Pattern>(std::move(whole));
}

std::optional<std::uint64_t> digestOf(const Pattern& pattern, std::int64_t bytes) {
    const auto digest = prefixOf(pattern, bytes);
    return digest ? std::optional(digest->hash | 1U) : std::nullopt;
}

std::string describe(const Amount& amount) {
    if (amount.name != 0) {
        return format("%ld x %s", amount.count, namedType(amount.name).name);
    }
    if (amount.elements == 0) {
        return format("%ld x a derived datatype (%ld bytes%s)", amount.count, amount.bytes,
                      amount.digest != 0 ? " of several types" : "");
    }
    const auto& element = namedType(amount.elements);
    return format("%ld x a derived datatype (%ld x %s in all)", amount.count,
                  amount.bytes / amount.elementSize / (element.family == Family::Complex ? 2 : 1),
                  element.name);
}

Match compare(const Amount& one, const Amount& other) {
    const bool typed = one.digest != 0 && other.digest != 0 && one.bytes > 0 && other.bytes > 0;
    if (one.bytes != other.bytes) {
        return typed && (one.scalar != other.scalar || one.elementSize != other.elementSize)
                   ? Match::OtherType
                   : Match::OtherCount;
    }
    return typed && one.digest != other.digest ? Match::OtherType
           : haveOtherNames(one, other)        ? Match::Alike
                                               : Match::Same;
}

Match compareMessage(const Amount& sent, const Amount& room, const Pattern* pattern) {
    if (sent.digest != 0 && pattern != nullptr && sent.bytes > 0 &&
        sent.digest != (sent.bytes == room.bytes ? room.digest : digestOf(*pattern, sent.bytes))) {
        return Match::OtherType;
    }
    return sent.bytes > room.bytes      ? Match::OtherCount
           : haveOtherNames(sent, room) ? Match::Alike
                                        : Match::Same;
}

} // namespace rankdbg::check
