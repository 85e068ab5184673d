#include "agent/checks/float_operation.hpp"

#include "base/text.hpp"
#include "rank_abi/heap_records.hpp"

#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using Operator = FloatOperation::Operator;
using Operand = FloatOperation::Operand;

// Such as "%xmm1", "-0x18(%rbp)" or "0x8(%rax,%rdx,8){1to8}". GDB's comment has an address that is relative
// to %rip.
std::optional<Operand> operandIn(std::string_view text, std::string_view comment) {
    const bool broadcast = text.find("{1to") != std::string_view::npos;
    const auto plain = replaced(std::string(text.substr(0, text.find('{'))), "%", "$");
    const auto open = plain.find('(');
    if (plain.starts_with('$') && plain.find(':') == std::string::npos) {
        return Operand{plain};
    }
    if (plain.find("$rip") != std::string::npos) {
        return Operand{std::string(splitWord(trim(comment)).first), true, broadcast};
    }
    if (open == std::string::npos || plain.find(':') != std::string::npos) {
        return std::nullopt;
    }
    auto parts = split(std::string_view(plain).substr(open + 1, plain.size() - open - 2), ',');
    parts.resize(3);
    const auto term = [](std::string_view part, const char* absent) {
        return part.empty() ? absent : "(long)" + std::string(part);
    };
    return Operand{fmt::format("{} + {} + {} * {}", open == 0 ? "0" : "(long)(int)" + plain.substr(0, open),
                               term(parts[0], "0"), term(parts[1], "0"), term(parts[2], "1")),
                   true, broadcast};
}

// The name is without its v, and `operands` are in GDB's order, with the destination last.
bool chooseOperands(FloatOperation& operation, std::string_view name, const std::vector<Operand>& operands) {
    constexpr std::array binary = {
        std::pair("add", Operator::Add),      std::pair("sub", Operator::Subtract),
        std::pair("mul", Operator::Multiply), std::pair("div", Operator::Divide),
        std::pair("min", Operator::Compare),  std::pair("max", Operator::Compare),
        std::pair("comi", Operator::Compare), std::pair("ucomi", Operator::Compare)};
    const auto stem = name.substr(0, name.size() - 2);
    const auto* known = std::ranges::find_if(binary, [&](const auto& entry) { return stem == entry.first; });
    if (known != binary.end() || name.starts_with("cmp")) {
        operation.what = known != binary.end() ? known->second : Operator::Compare;
        operation.operands = {operands[1], operands[0]};
    } else if (stem == "sqrt" || name.starts_with("cvt") || stem == "round" || stem == "rndscale") {
        const auto target = name.substr(name.find('2') + 1);
        operation.what = stem == "sqrt" ? Operator::Root
                         : name.starts_with("cvt") && (target.starts_with("si") || target.starts_with("dq"))
                             ? Operator::ToInteger
                             : Operator::Convert;
        operation.integerBits =
            operands.back().text.starts_with("$r") && !operands.back().text.ends_with('d') ? 64 : 32;
        operation.operands = {operands[0]};
    } else if (operands.size() == 3 && stem.size() <= std::string_view("fnmadd132").size() &&
               name.starts_with('f') && isDigit(stem.back())) {
        operation.what = Operator::Fused;
        operation.negatesProduct = name.starts_with("fn");
        operation.subtractsAddend = name.find("sub") != std::string_view::npos;
        for (const char digit : stem.substr(stem.size() - 3)) {
            operation.operands.push_back(operands.at(static_cast<std::size_t>('3' - digit) % 3));
        }
    }
    return !operation.operands.empty();
}

template <class Real>
Real resultOf(const FloatOperation& operation, const std::vector<Real>& in) {
    switch (operation.what) {
    case Operator::Add:
        return in[0] + in[1];
    case Operator::Subtract:
        return in[0] - in[1];
    case Operator::Multiply:
        return in[0] * in[1];
    case Operator::Divide:
        return in[0] / in[1];
    case Operator::Root:
        return std::sqrt(in[0]);
    case Operator::Fused:
        return std::fma(operation.negatesProduct ? -in[0] : in[0], in[1],
                        operation.subtractsAddend ? -in[2] : in[2]);
    case Operator::Convert:
        return static_cast<Real>(static_cast<float>(in[0]));
    default:
        return 0;
    }
}

std::string formulaOf(const FloatOperation& operation, const std::vector<std::string>& in) {
    switch (operation.what) {
    case Operator::Root:
        return fmt::format("sqrt({})", in[0]);
    case Operator::Fused:
        return fmt::format("{}{} * {} {} {}", operation.negatesProduct ? "-" : "", in[0], in[1],
                           operation.subtractsAddend ? '-' : '+', in[2]);
    case Operator::Compare:
        return fmt::format("The comparison of {} with {}", in[0], in[1]);
    case Operator::ToInteger:
        return fmt::format("The conversion of {} to a {}-bit integer", in[0], operation.integerBits);
    case Operator::Convert:
        return fmt::format("The rounding of {}", in[0]);
    default:
        return fmt::format("{} {} {}", in[0], "+-*/"[static_cast<int>(operation.what)], in[1]);
    }
}

template <class Real>
std::string textOfReal(Real number) {
    return std::isnan(number)   ? "NaN"
           : std::isinf(number) ? (number > 0 ? "Inf" : "-Inf")
                                : fmt::format("{}", number);
}

// A signalling NaN stands for a value that was never set, by our patterns or by a compiler's
// -finit-real=snan.
template <class Real, class Bits>
std::optional<FloatFault> whyUnset(Bits bits) {
    constexpr Bits quiet = Bits{1} << (std::numeric_limits<Real>::digits - 2);
    using enum check::Kind;
    return !std::isnan(std::bit_cast<Real>(bits)) || (bits & quiet) != 0 ? std::nullopt
           : bits == heap::unsetPattern
               ? std::optional(FloatFault{Uninitialised, "a value in heap memory that was never set"})
           : bits == heap::freedPattern
               ? std::optional(FloatFault{UseAfterFree, "a value that was read from a freed block"})
           : bits == heap::edgePattern
               ? std::optional(
                     FloatFault{HeapOverflow, "a value that was read from just outside a heap block"})
               : std::optional(
                     FloatFault{Uninitialised, "a signalling NaN, which marks a value that was never set"});
}

template <class Real, class Bits>
std::optional<FloatFault> judgeLane(const FloatOperation& operation,
                                    const std::vector<std::uint64_t>& operands) {
    std::vector<Real> in;
    std::vector<std::string> texts;
    std::optional<FloatFault> unset;
    for (const auto bits : operands) {
        const auto why = whyUnset<Real>(static_cast<Bits>(bits));
        unset = unset ? unset : why;
        in.push_back(std::bit_cast<Real>(static_cast<Bits>(bits)));
        texts.push_back(why ? "<unset>" : textOfReal(in.back()));
    }
    const auto formula = formulaOf(operation, texts);
    if (unset) {
        return FloatFault{unset->kind, fmt::format("{} uses {}.", formula, unset->text), unset->text};
    }
    if (std::ranges::any_of(in, [](Real number) { return std::isnan(number); })) {
        return std::nullopt;
    }
    if (operation.what == Operator::ToInteger) {
        const Real bound = std::ldexp(Real{1}, operation.integerBits - 1);
        return std::trunc(in[0]) >= bound || std::trunc(in[0]) < -bound
                   ? std::optional(FloatFault{check::Kind::Overflow, formula + " overflows."})
                   : std::nullopt;
    }
    const Real result = resultOf(operation, in);
    if (std::isfinite(result) ||
        (std::isinf(result) && !std::ranges::all_of(in, [](Real number) { return std::isfinite(number); }))) {
        return std::nullopt;
    }
    const auto kind = std::isnan(result)                                 ? check::Kind::Nan
                      : operation.what == Operator::Divide && in[1] == 0 ? check::Kind::DivisionByZero
                                                                         : check::Kind::Overflow;
    const bool single = !operation.doubles || operation.what == Operator::Convert;
    return FloatFault{kind, fmt::format("{} gives {}{}.", formula, textOfReal(result),
                                        single ? " in single precision" : "")};
}

} // namespace

std::optional<FloatOperation> FloatOperation::parse(std::string_view line) {
    line = line.substr(line.rfind('\t') + 1);
    const auto hash = std::min(line.find('#'), line.size());
    auto [name, list] = splitWord(trim(line.substr(0, hash)));
    name.remove_prefix(name.starts_with('v') ? 1 : 0);
    std::vector<Operand> operands;
    int width = 16;
    for (const auto text : splitOutside(list, ',')) {
        if (text.starts_with('$') || text.starts_with('{')) { // a constant, or a mode of rounding
            continue;
        }
        const auto operand = operandIn(text, line.substr(std::min(hash + 1, line.size())));
        if (!operand) {
            return std::nullopt;
        }
        width = std::max(width, text.starts_with("%zmm") ? 64 : text.starts_with("%ymm") ? 32 : 16);
        operands.push_back(*operand);
    }
    // A conversion names its source before the 2, as in cvttsd2si.
    const auto end = name.starts_with("cvt") ? name.find('2') : name.size();
    const auto type = end >= 4 && end <= name.size() ? name.substr(end - 2, 2) : "";
    FloatOperation operation{.doubles = type.ends_with('d')};
    if (operands.size() < 2 || (type != "sd" && type != "ss" && type != "pd" && type != "ps") ||
        !chooseOperands(operation, name, operands)) {
        return std::nullopt;
    }
    operation.lanes =
        type.starts_with('s') ? 1 : width / (operation.doubles || name.starts_with("cvtps2pd") ? 8 : 4);
    return operation;
}

std::optional<FloatFault> judgeOperation(const FloatOperation& operation,
                                         const std::function<std::uint64_t(const Operand&, int)>& read) {
    for (int lane = 0; lane < operation.lanes; ++lane) {
        std::vector<std::uint64_t> bits;
        std::ranges::transform(operation.operands, std::back_inserter(bits), [&](const Operand& operand) {
            return read(operand, operand.broadcast ? 0 : lane);
        });
        if (auto fault = operation.doubles ? judgeLane<double, std::uint64_t>(operation, bits)
                                           : judgeLane<float, std::uint32_t>(operation, bits)) {
            return fault;
        }
    }
    return std::nullopt;
}

} // namespace rankdbg::agent
