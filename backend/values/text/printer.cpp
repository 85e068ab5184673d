#include "values/text/printer.hpp"

#include "base/text.hpp"
#include "values/text/scalar_text.hpp"
#include "values/text/type_text.hpp"

#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using symbols::Problem;

// The elements, or the rows, of one dimension. A row that is cut is never equal to its neighbour.
std::string line(std::span<const std::string> parts, bool rows, bool folds, bool cut) {
    std::vector<std::string> written;
    for (std::size_t at = 0, run = 0; at < parts.size(); at += run) {
        for (run = 1; folds && at + run < parts.size() && parts[at + run] == parts[at];) {
            ++run;
        }
        written.insert(written.end(), run > longestRunSpelled ? 1 : run, parts[at]);
        if (run > longestRunSpelled) {
            written.push_back(fmt::format("<repeats {} times>", run));
        }
    }
    if (cut) {
        written.emplace_back("...");
    }
    return '(' + join(written, rows ? " " : ", ") + ')';
}

// "((1, 2) (3, 4))", from the first elements of an array.
std::string nest(std::vector<std::string> parts, const std::vector<std::int64_t>& shape, bool folds) {
    for (std::size_t along = 0; along < shape.size(); ++along) {
        std::vector<std::string> lines;
        const auto extent = static_cast<std::size_t>(shape[along]);
        for (std::size_t at = 0; at == 0 || at < parts.size(); at += extent) {
            const auto some = std::span(parts).subspan(at, std::min(extent, parts.size() - at));
            lines.push_back(line(some, along > 0, folds, some.size() < extent));
        }
        parts = std::move(lines);
    }
    return parts.front();
}

// __m_MOD_f is m::f to the user, f_ is f, and the static variable x.3 is x.
std::string inWords(const std::string& symbol, bool code) {
    const auto plus = std::min(symbol.find('+'), symbol.size());
    const auto name = symbol.substr(0, std::min(symbol.find('.'), plus));
    const auto mark = name.find("_MOD_");
    const bool qualified = code && name.starts_with("__") && mark != std::string::npos;
    const bool external = code && name.ends_with('_') && name != "MAIN__";
    return (qualified ? name.substr(2, mark - 2) + "::" + name.substr(mark + 5)
                      : name.substr(0, name.size() - (external ? 1 : 0))) +
           symbol.substr(plus);
}

} // namespace

bool hasParts(const Value& value) {
    return value.absence == Absence::None && (value.isArray() || value.is(Category::Record));
}

std::string Printer::print(const Value& value) {
    try {
        return value.absence != Absence::None ? '<' + describe(value.absence) + '>'
               : value.isArray()              ? array(value)
                                              : scalar(value);
    } catch (const Problem& problem) {
        if (problem.kind() != ErrorKind::OptimisedOut) {
            throw;
        }
        return '<' + describe(Absence::OptimisedOut) + '>';
    }
}

std::string Printer::guarded(const std::function<std::string()>& print) {
    try {
        return print();
    } catch (const Problem& problem) {
        if (problem.kind() == ErrorKind::Running) {
            throw;
        }
        return problem.kind() == ErrorKind::OptimisedOut ? '<' + describe(Absence::OptimisedOut) + '>'
                                                         : fmt::format("<error: {}>", problem.what());
    }
}

std::string Printer::address(Address address) {
    auto& program = objects_.program();
    const auto symbol = !format_ || format_ == 'a' ? program.symbolAt(address) : std::nullopt;
    return fmt::format("{:#x}{}", address,
                       symbol ? " <" + inWords(*symbol, program.isFortranAt(address)) + '>' : "");
}

std::string Printer::scalar(const Value& value) {
    constexpr std::int64_t longestRead = 1 << 20;
    --budget_;
    if (value.is(Category::Record)) {
        return record(value);
    }
    if (value.is(Category::Character)) {
        auto start = value;
        start.element.size = std::min(value.element.size, longestRead);
        auto [text, shortened] = quoted(start.bytes(), value.element.kind, usualBudget);
        const bool more = !shortened && start.element.size < value.element.size;
        cut_ = cut_ || shortened || more;
        return text + (more ? "..." : "");
    }
    const auto bytes = value.bytes();
    const bool addressed = value.is(Category::Pointer) || value.is(Category::Procedure);
    if (format_ ? format_ != 'a' || value.is(Category::Real) || value.is(Category::Complex) : !addressed) {
        return numberText(value.element, bytes.data(), format_);
    }
    const auto text = address(static_cast<Address>(value.element.load(bytes.data())));
    return value.is(Category::Procedure) ? fmt::format("{{{}}} {}", signatureOf(value.element.type), text)
                                         : text;
}

std::string Printer::array(const Value& value) {
    constexpr std::int64_t mostFolded = 32768;
    const auto total = value.checkedCount();
    if (total == 0) {
        return "()";
    }
    // A section, and an array beyond that size, have always been written out, with a NaN as `nan`.
    const bool folds = value.subscripts.empty() && total <= mostFolded && !value.is(Category::Record);
    const auto dtype = value.element.isNumber() && !folds && !format_ ? value.element.dtype() : "";
    std::vector<std::string> elements;
    if (value.element.isNumber() && format_ != 'a') {
        const auto count = std::clamp<std::int64_t>(budget_, 0, total);
        std::string bytes(static_cast<std::size_t>(count) * value.elementSize(), '\0');
        value.read(0, count, bytes.data());
        for (const char* at = bytes.data(); std::ssize(elements) < count;
             at += value.element.size, --budget_) {
            elements.push_back(dtype.empty() ? numberText(value.element, at, format_)
                                             : formatNumber(dtype, at));
        }
    }
    while (budget_ > 0 && std::ssize(elements) < total) {
        const auto element = [&] { return scalar(value.at(std::ssize(elements))); };
        elements.push_back(value.is(Category::Record) ? guarded(element) : element());
    }
    cut_ = cut_ || std::ssize(elements) < total;
    return nest(std::move(elements), value.shape(), folds);
}

std::string Printer::record(const Value& value) {
    constexpr int deepest = 20; // a ring of polymorphic links would never end
    if (value.element.size > 0 && value.address < Address{1} << 63U) {
        value.memory->load<char>(value.address); // one error for a wild pointer, not one for each component
    }
    if (depth_ == deepest) {
        cut_ = true;
        return "(...)";
    }
    ++depth_;
    std::vector<std::string> parts;
    for (const auto& member : componentsOf(value.element.type)) {
        parts.push_back(member.name + " = " + guarded([&]() -> std::string {
                            const auto part = objects_.component(value, member);
                            // A link to another structure stays an address, or a ring would be printed over
                            // and over.
                            if (hasParts(part) && member.type.kind() == symbols::Type::Kind::Pointer) {
                                return address(part.address);
                            }
                            if (hasParts(part) && budget_ <= 0) {
                                cut_ = true;
                                return "...";
                            }
                            return print(part);
                        }));
    }
    --depth_;
    return "( " + join(parts, ", ") + " )";
}

} // namespace rankdbg::values
