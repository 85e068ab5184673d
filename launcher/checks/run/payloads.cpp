#include "checks/run/payloads.hpp"

#include "checks/calls/named_types.hpp"
#include "checks/calls/safe_reads.hpp"
#include "checks/lasting.hpp"

#include <algorithm>
#include <unordered_map>

namespace rankdbg::check {
namespace {

using Layout = std::vector<runs::Stretch>;

Lasting<std::unordered_map<Word, std::shared_ptr<const Shape>>> shapes;
Lasting<std::string> packedBytes;
Lasting<Layout> mixedLayout;

struct Contents {
    std::vector<std::int64_t> numbers; // of a structure: its count, and then the length of each block
    std::vector<Word> types;
};

// A datatype that was made with large counts answers only the large calls.
Contents contentsOf(Word type, bool onlyCounts = false) {
    static const bool large = preload::nextDefinition("PMPI_Type_get_envelope_c") != nullptr;
    std::int64_t integers = 0;
    std::int64_t addresses = 0;
    std::int64_t counts = 0;
    std::int64_t types = 0;
    int combiner = 0;
    large ? real<"PMPI_Type_get_envelope_c">(type, &integers, &addresses, &counts, &types, &combiner)
          : real<"PMPI_Type_get_envelope">(type, &integers, &addresses, &types, &combiner);
    Contents found{.types = std::vector<Word>(static_cast<std::size_t>(types))};
    if (onlyCounts || integers + counts + types == 0) {
        return found;
    }
    std::vector<int> small(static_cast<std::size_t>(integers) + 1);
    std::vector<std::int64_t> wide(static_cast<std::size_t>(counts + addresses) + 1);
    std::vector<Word> handles(found.types.size() + 1);
    large ? real<"PMPI_Type_get_contents_c">(type, integers, addresses, counts, types, small.data(),
                                             wide.data() + counts, wide.data(), handles.data())
          : real<"PMPI_Type_get_contents">(type, integers, addresses, types, small.data(), wide.data(),
                                           handles.data());
    found.numbers = counts > 0 ? wide : std::vector<std::int64_t>(small.begin(), small.end() - 1);
    for (std::int64_t index = 0; auto& inner : found.types) {
        inner = handleAt(handles.data(), index++);
    }
    return found;
}

Layout layoutOfNamed(std::string_view name, std::int64_t size) {
    using enum runs::Scalar;
    const auto number = typeNamed(name);
    const auto named = number != 0 ? namedType(number) : NamedType{"", Family::Byte, Scalar::Any};
    if (named.family == Family::Pair && named.scalar == Scalar::Any) { // a number and an int
        return {layoutOfNamed(named.madeOf, size - 4).front(), {Signed, 4}};
    }
    const std::int64_t count = named.family == Family::Complex || named.family == Family::Pair ? 2 : 1;
    const auto scalar = named.scalar == Scalar::Real
                            ? (name.find("LONG_DOUBLE") != std::string_view::npos ? Extended : Real)
                        : named.scalar == Scalar::Signed   ? Signed
                        : named.scalar == Scalar::Unsigned ? Unsigned
                        : named.scalar == Scalar::Logical  ? Logical
                                                           : Byte;
    return {scalar == Byte ? runs::Stretch{Byte, 1, size} : runs::Stretch{scalar, size / count, count}};
}

// False once the layout is too long to be worth keeping.
bool extendLayout(Layout& whole, const Layout& period, std::int64_t bytes) {
    constexpr std::size_t longest = 65536;
    while (bytes > 0 && whole.size() < longest) {
        for (auto stretch : period) {
            stretch.count = period.size() == 1 ? bytes / stretch.size : stretch.count;
            bytes -= std::max<std::int64_t>(stretch.count * stretch.size, 1);
            if (!whole.empty() && whole.back().scalar == stretch.scalar &&
                whole.back().size == stretch.size) {
                whole.back().count += stretch.count;
            } else {
                whole.push_back(stretch);
            }
        }
    }
    return bytes <= 0;
}

std::int64_t sizeOfType(Word type) {
    std::int64_t size = 0;
    real<"PMPI_Type_size_x">(type, &size);
    return size;
}

// Every constructor but a structure's only repeats its one datatype.
Layout layoutOf(Word type) {
    const auto contents = contentsOf(type);
    if (contents.types.empty() && contents.numbers.size() == 2) { // MPI_Type_create_f90_real or _complex
        const auto digits = contents.numbers[0];
        const bool single = digits <= 6 && contents.numbers[1] <= 37;
        return {{digits > 15 && digits <= 18 ? runs::Scalar::Extended : runs::Scalar::Real, single ? 4
                                                                                            : digits <= 15
                                                                                                ? 8
                                                                                                : 16}};
    }
    if (contents.types.empty()) {
        std::array<char, 256> name{};
        int length = 0;
        real<"PMPI_Type_get_name">(type, name.data(), &length);
        return layoutOfNamed(name.data(), std::max<std::int64_t>(sizeOfType(type), 1));
    }
    Layout whole;
    bool kept = true;
    for (std::size_t index = 0; Word inner : contents.types) {
        if (contents.types.size() == 1) {
            whole = layoutOf(inner);
        } else {
            kept =
                extendLayout(whole, layoutOf(inner), contents.numbers[++index] * sizeOfType(inner)) && kept;
        }
        if (!contentsOf(inner, true).types.empty()) {
            real<"PMPI_Type_free">(&inner);
        }
    }
    return kept && !whole.empty() ? whole : Layout(1);
}

// In parts, since MPI_Pack counts in an int.
bool appendPacked(const Piece& piece) {
    constexpr std::int64_t most = 1 << 30;
    const Shape& shape = *piece.shape;
    if (shape.dense) {
        packedBytes->append(pointerTo<char>(piece.address),
                            static_cast<std::size_t>(piece.count * shape.size));
        return true;
    }
    for (std::int64_t done = 0; done < piece.count && shape.size <= most;) {
        const auto count = std::min(piece.count - done, most / shape.size);
        const auto start = packedBytes->size();
        int position = 0;
        packedBytes->resize(start + static_cast<std::size_t>(count * shape.size));
        real<"PMPI_Pack">(piece.address + static_cast<Word>(done * shape.extent), static_cast<int>(count),
                          shape.handle, &(*packedBytes)[start], static_cast<int>(count * shape.size),
                          &position, library.self);
        done += count;
    }
    return shape.size <= most;
}

bool hasPadding(const Layout& layout) {
    return std::ranges::count(layout, runs::Scalar::Extended, &runs::Stretch::scalar) > 0;
}

} // namespace

Shape::~Shape() {
    if (derived && stage == Stage::Running) {
        real<"PMPI_Type_free">(&handle);
    }
}

std::shared_ptr<const Shape> shapeOf(Word datatype) {
    auto& known = (*shapes)[datatype];
    if (!known) {
        const auto shape = std::make_shared<Shape>();
        std::int64_t ignored = 0;
        real<"PMPI_Type_get_extent_x">(datatype, &ignored, &shape->extent);
        real<"PMPI_Type_get_true_extent_x">(datatype, &shape->trueFrom, &ignored);
        shape->size = sizeOfType(datatype);
        shape->layout = layoutOf(datatype);
        shape->derived = !contentsOf(datatype, true).types.empty();
        shape->dense = !shape->derived && shape->size == shape->extent;
        if (shape->derived) { // a duplicate would run the program's attribute callbacks
            real<"PMPI_Type_contiguous">(1, datatype, &shape->handle);
            real<"PMPI_Type_commit">(&shape->handle);
        } else {
            shape->handle = datatype;
        }
        known = shape;
    }
    return known;
}

void forgetShape(Word datatype) {
    shapes->erase(datatype);
}

Pieces piecesAt(const Call& call, int at) {
    return call.count(at + 1) > 0 ? Pieces{{call.word(at), call.count(at + 1), shapeOf(call.handle(at + 2))}}
                                  : Pieces();
}

std::optional<runs::Data> dataOf(const Pieces& pieces, const Site& site) {
    if (pieces.empty()) {
        return runs::Data();
    }
    const Shape& first = *pieces.front().shape;
    const auto isReadable = [&](const Piece& piece) {
        return piece.shape->size == 0 ||
               isPageReadable(piece.address + static_cast<Word>(piece.shape->trueFrom), site);
    };
    if (!std::ranges::all_of(pieces, isReadable)) {
        return std::nullopt;
    }
    if (pieces.size() == 1 && first.dense && !hasPadding(first.layout)) {
        return runs::Data{{pointerTo<char>(pieces.front().address),
                           static_cast<std::size_t>(pieces.front().count * first.size)},
                          first.layout};
    }
    const bool mixed =
        std::ranges::any_of(pieces, [&](const Piece& piece) { return piece.shape.get() != &first; });
    packedBytes->clear();
    mixedLayout->clear();
    bool described = true;
    for (const auto& piece : pieces) {
        if (piece.shape->size > 0 && !appendPacked(piece)) {
            return std::nullopt;
        }
        described = described && (!mixed || extendLayout(*mixedLayout, piece.shape->layout,
                                                         piece.count * piece.shape->size));
    }
    if (!described) {
        *mixedLayout = Layout(1);
    }
    const Layout& layout = mixed ? *mixedLayout : first.layout;
    if (hasPadding(layout)) {
        runs::clearPadding(*packedBytes, layout);
    }
    return runs::Data{*packedBytes, layout};
}

} // namespace rankdbg::check
