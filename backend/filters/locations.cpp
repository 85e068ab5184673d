#include "filters/locations.hpp"

#include "filters/site_frame.hpp"
#include "symbols/steps.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace rankdbg::filters {
namespace {

using symbols::Activation;
using symbols::oneOf;
using symbols::Steps;
using symbols::within;

constexpr int mostSteps = 500;

// An entry of DWARF's stack. Without a type it is a word with a sign.
Number entryOf(const symbols::Die& type, const Term& bits) {
    const auto encoding = type.number(DW_AT_encoding).value_or(DW_ATE_signed);
    const auto size = type.number(DW_AT_byte_size).value_or(8);
    const auto category = encoding == DW_ATE_float           ? values::Category::Real
                          : encoding == DW_ATE_complex_float ? values::Category::Complex
                                                             : values::Category::Integer;
    const bool hasSign =
        encoding == DW_ATE_signed || encoding == DW_ATE_signed_char || encoding == DW_ATE_float;
    return Number::ofBits({category, static_cast<int>(size), size, {}, !hasSign}, bits);
}

Term wordIn(std::string_view bytes) {
    std::int64_t bits = 0;
    bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
    return bits;
}

std::optional<Number> combineEntries(unsigned step, const Number& left, const Number& right) {
    static const std::map<unsigned, std::string_view> signs = {
        {DW_OP_eq, "=="}, {DW_OP_ne, "!="},  {DW_OP_lt, "<"},    {DW_OP_le, "<="}, {DW_OP_gt, ">"},
        {DW_OP_ge, ">="}, {DW_OP_plus, "+"}, {DW_OP_minus, "-"}, {DW_OP_mul, "*"}, {DW_OP_div, "/"}};
    if (within(step, DW_OP_eq, DW_OP_ne)) {
        return entryOf({}, compare(signs.at(step), left, right));
    }
    if (signs.contains(step) && (left.isReal() || step == DW_OP_div)) {
        return calculate(signs.at(step).front(), left, right);
    }
    const auto apply = [&](Op op) { return Term::of(op, {left.term, right.term}); };
    const auto shift = [&](Op op, bool hasSign) {
        return require(less(right.term, 64, false),
                       Term::of(op, {extended(left.term, left.size(), hasSign), right.term}));
    };
    const auto bits = step == DW_OP_plus    ? std::optional(left.term + right.term)
                      : step == DW_OP_minus ? left.term - right.term
                      : step == DW_OP_mul   ? left.term * right.term
                      : step == DW_OP_and   ? apply(Op::And)
                      : step == DW_OP_or    ? apply(Op::Or)
                      : step == DW_OP_xor   ? apply(Op::Xor)
                      : step == DW_OP_shl   ? shift(Op::ShiftLeft, false)
                      : step == DW_OP_shr   ? shift(Op::ShiftRight, false)
                      : step == DW_OP_shra  ? std::optional(shift(Op::ShiftRightSigned, left.hasSign()))
                                            : std::nullopt;
    return bits ? std::optional(Number::ofBits(left.type, *bits)) : std::nullopt;
}

// On x86-64 the program's own thread-local variables end at the thread pointer. A library's may be anywhere.
Term threadLocal(const Activation& activation, const Term& offset) {
    const auto main = activation.program().addressOfSymbol("main");
    const auto segments = activation.image().binary->elf().segments();
    const auto block = std::ranges::find(segments, PT_TLS, &GElf_Phdr::p_type);
    if (!main || activation.program().imageAt(*main) != activation.image() || block == segments.end()) {
        refuse("It uses a thread-local variable of a shared library.");
    }
    const auto padding = -(block->p_vaddr + block->p_memsz) % std::max<GElf_Xword>(block->p_align, 1);
    return Term::of(Op::ThreadPointer, {}) + offset - static_cast<std::int64_t>(block->p_memsz + padding);
}

Storage storageFor(const Steps& steps, const Activation& activation, const Storage& object, int depth);

class TermMachine {
public:
    TermMachine(const Steps& steps, const Activation& activation, const Storage& object, int depth)
        : steps_(steps), activation_(activation), object_(object), depth_(depth + 1) {
        constexpr int deepest = 16;
        if (depth_ > deepest) {
            symbols::damaged("a location depends on itself");
        }
    }

    // For a variable of another frame, of which only the base is known.
    TermMachine& inFrameAt(const Term& base) {
        otherBase_ = base;
        return *this;
    }

    // A branch runs both ways, each to the end.
    Storage run(std::size_t at, int& budget) {
        for (; at < steps_.all.size(); ++at) {
            const Dwarf_Op& step = steps_.all[at];
            if (--budget < 0) {
                refuse("The compiler has described a variable in too many steps.");
            }
            if (step.atom == DW_OP_skip) {
                at = steps_.targetOf(step) - 1;
            } else if (step.atom == DW_OP_bra) {
                const auto test = pop().term;
                const auto taken = TermMachine(*this).run(steps_.targetOf(step), budget);
                const auto chosen = choose(test, taken.number(), run(at + 1, budget).number());
                return taken.isInMemory() ? Storage::inMemory(chosen) : Storage::ofWord(chosen);
            } else if (const auto word = ending(step)) {
                return Storage::ofWord(*word);
            } else if (!oneOf(step.atom, {DW_OP_nop, DW_OP_GNU_uninit}) && !symbols::shuffle(step, stack_)) {
                const auto result = operand(step);
                stack_.push_back(result ? *result : operation(step));
            }
        }
        return stack_.empty() ? Storage() : Storage::inMemory(pop().term);
    }

private:
    Number pop() {
        if (stack_.empty()) {
            symbols::damaged("a location lacks an operand");
        }
        auto top = stack_.back();
        stack_.pop_back();
        return top;
    }

    [[nodiscard]] Term inRegister(std::uint64_t number) const {
        constexpr unsigned returnAddress = 16;
        constexpr unsigned lastVector = 32;
        if (otherBase_) {
            symbols::optimisedOut();
        }
        if (number == returnAddress || number > lastVector) {
            refuse("A variable is in a register of AVX-512 or of the x87 here.");
        }
        return Term::ofRegister(static_cast<unsigned>(number));
    }

    // For the steps that say that the value has no address.
    std::optional<Term> ending(const Dwarf_Op& step) {
        if (within(step.atom, DW_OP_reg0, DW_OP_reg31) || step.atom == DW_OP_regx) {
            return inRegister(symbols::registerIn(step).value_or(0));
        }
        return step.atom == DW_OP_stack_value      ? std::optional(pop().term)
               : step.atom == DW_OP_implicit_value ? std::optional(wordIn(steps_.blockOf(step)))
                                                   : std::nullopt;
    }

    Term frameBase() {
        const auto scopes = activation_.scopesOfCode();
        const auto base = scopes.empty() ? std::nullopt : scopes.back().attribute(DW_AT_frame_base);
        if (!base) {
            symbols::optimisedOut();
        }
        return storageFor(Steps::at(*base, activation_.pcInFile()), activation_, {}, depth_).number();
    }

    std::optional<Term> word(const Dwarf_Op& step) {
        const auto number = static_cast<std::int64_t>(step.number);
        if (within(step.atom, DW_OP_lit0, DW_OP_lit31) || within(step.atom, DW_OP_const1u, DW_OP_consts)) {
            return step.atom >= DW_OP_lit0 ? step.atom - DW_OP_lit0 : number;
        }
        if (oneOf(step.atom, {DW_OP_addr, DW_OP_addrx, DW_OP_GNU_addr_index})) {
            return static_cast<std::int64_t>(activation_.program().addressOfVariable(
                activation_.image(), steps_.addressOf(step), activation_.memory()));
        }
        if (within(step.atom, DW_OP_breg0, DW_OP_breg31)) {
            return inRegister(step.atom - DW_OP_breg0) + number;
        }
        switch (step.atom) {
        case DW_OP_bregx:
            return inRegister(step.number) + static_cast<std::int64_t>(step.number2);
        case DW_OP_fbreg:
            return (otherBase_ ? *otherBase_ : frameBase()) + number;
        case DW_OP_call_frame_cfa: {
            std::shared_ptr<Dwarf_Frame> row;
            const auto rule = Steps::ofFrameAddress(*activation_.image().binary, activation_.pcInFile(), row);
            return storageFor(rule, activation_, {}, depth_).number();
        }
        case DW_OP_push_object_address:
            return object_.address();
        case DW_OP_call2:
        case DW_OP_call4:
        case DW_OP_call_ref:
            return storageOf(activation_, steps_.dieOf(step), depth_).number();
        case DW_OP_GNU_variable_value:
            return integerIn(activation_, steps_.dieOf(step), depth_);
        default:
            return std::nullopt;
        }
    }

    // For the steps that take nothing from the stack.
    std::optional<Number> operand(const Dwarf_Op& step) {
        if (oneOf(step.atom, {DW_OP_entry_value, DW_OP_GNU_entry_value, DW_OP_implicit_pointer,
                              DW_OP_GNU_implicit_pointer, DW_OP_GNU_parameter_ref, DW_OP_bit_piece})) {
            symbols::optimisedOut();
        }
        if (const auto number = symbols::registerIn(step)) {
            return entryOf(steps_.dieOf(step), inRegister(*number));
        }
        if (oneOf(step.atom, {DW_OP_const_type, DW_OP_GNU_const_type})) {
            return entryOf(steps_.dieOf(step), wordIn(steps_.blockOf(step)));
        }
        const auto plain = word(step);
        return plain ? std::optional(entryOf({}, *plain)) : std::nullopt;
    }

    Number operation(const Dwarf_Op& step) {
        const auto top = pop();
        const auto named = [&] { return step.number == 0 ? symbols::Die() : steps_.dieOf(step); };
        switch (step.atom) {
        case DW_OP_deref:
            return entryOf({}, load(top.term, 8));
        case DW_OP_deref_size:
        case DW_OP_deref_type:
        case DW_OP_GNU_deref_type:
            if (step.number > 8 || !std::has_single_bit(step.number)) {
                symbols::optimisedOut();
            }
            return entryOf(step.atom == DW_OP_deref_size ? symbols::Die() : steps_.dieOf(step),
                           load(top.term, static_cast<int>(step.number)));
        case DW_OP_form_tls_address:
        case DW_OP_GNU_push_tls_address:
            return entryOf({}, threadLocal(activation_, top.term));
        case DW_OP_plus_uconst:
            return Number::ofBits(top.type, top.term + static_cast<std::int64_t>(step.number));
        case DW_OP_convert:
        case DW_OP_GNU_convert: {
            const auto plain = entryOf(named(), top.term);
            return plain.isReal() || top.isReal() ? convert(top, plain.type) : plain;
        }
        case DW_OP_reinterpret:
        case DW_OP_GNU_reinterpret:
            return entryOf(named(), extended(top.term, top.size(), false));
        case DW_OP_neg:
            return negated(top);
        case DW_OP_abs:
            return absolute(top);
        case DW_OP_not:
            return Number::ofBits(top.type, Term(-1) - top.term);
        default:
            if (auto joined = stack_.empty() ? std::nullopt : combineEntries(step.atom, pop(), top)) {
                return *joined;
            }
            refuse(fmt::format("A variable's location uses DWARF's operation {:#x}.", step.atom));
        }
    }

    Steps steps_;
    const Activation& activation_;
    const Storage& object_;
    int depth_;
    std::optional<Term> otherBase_;
    std::vector<Number> stack_;
};

Storage storageFor(const Steps& steps, const Activation& activation, const Storage& object, int depth) {
    const auto run = [&](const Steps& part) {
        int budget = mostSteps;
        return TermMachine(part, activation, object, depth).run(0, budget);
    };
    std::vector<Storage::Piece> pieces;
    for (const auto& piece : steps.pieces()) {
        const auto found = symbols::attempt([&] { return run(piece.steps); });
        pieces.push_back(found.value_or(Storage()).asPiece(static_cast<std::int64_t>(piece.size)));
    }
    return pieces.empty() ? run(steps) : Storage(pieces);
}

// Only a location that holds throughout the host will do, since no address of the host is known here.
Storage storageInHost(const Activation& activation, const symbols::Die& variable, int depth) {
    const auto where = variable.attribute(DW_AT_location);
    if (!where) {
        symbols::optimisedOut();
    }
    const auto steps = Steps::at(*where, ~symbols::Address{0} - 1);
    const auto base = dynamic_cast<const SiteFrame&>(activation.frame()).baseOfHost(activation, variable);
    int budget = steps.pieces().empty() ? mostSteps : 0;
    return TermMachine(steps, activation, {}, depth).inFrameAt(base).run(0, budget);
}

} // namespace

Storage storageOf(const Activation& activation, const symbols::Die& variable, int depth) {
    const auto instance = symbols::attempt([&] { return activation.instanceOf(variable); });
    if (!instance) {
        return instance.error().kind == ErrorKind::OptimisedOut ? Storage()
                                                                : storageInHost(activation, variable, depth);
    }
    const auto& [owner, die] = *instance;
    if (const auto where = die.attribute(DW_AT_location)) {
        return storageFor(Steps::at(*where, owner.pcInFile()), owner, {}, depth);
    }
    const auto fixed = owner.locate(die); // a constant, or only a symbol
    return fixed.address ? Storage::inMemory(static_cast<std::int64_t>(*fixed.address))
                         : Storage::ofWord(wordIn(fixed.bytes));
}

Term integerIn(const Activation& activation, const symbols::Die& variable, int depth) {
    const auto size = symbols::Type::of(variable, activation.image()).size();
    const values::Element type{values::Category::Integer, static_cast<int>(size), size};
    const int checked = Number::ofBits(type, 0).size();
    return extended(storageOf(activation, variable, depth).read(checked), checked, true);
}

std::optional<Term> propertyOf(const Activation& activation, const symbols::Die& owner, unsigned attribute,
                               const Storage& object) {
    const auto found = owner.attribute(attribute);
    if (!found) {
        return std::nullopt;
    }
    if (const auto constant = symbols::constantOf(*found)) {
        return *constant;
    }
    if (const symbols::Die variable = owner.reference(attribute)) {
        return integerIn(activation, variable);
    }
    return storageFor(Steps::at(*found, activation.pcInFile()), activation, object, 0).number();
}

} // namespace rankdbg::filters
