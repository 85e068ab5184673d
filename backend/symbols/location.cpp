#include "symbols/location.hpp"

#include "symbols/activation.hpp"
#include "symbols/stack_value.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::symbols {
namespace {

using Steps = std::span<Dwarf_Op>;

bool within(unsigned step, unsigned first, unsigned last) {
    return first <= step && step <= last;
}

bool oneOf(unsigned step, std::initializer_list<unsigned> steps) {
    return std::ranges::find(steps, step) != steps.end();
}

std::optional<unsigned> registerIn(const Dwarf_Op& step) {
    if (within(step.atom, DW_OP_reg0, DW_OP_reg31)) {
        return step.atom - DW_OP_reg0;
    }
    const bool named = oneOf(step.atom, {DW_OP_regx, DW_OP_regval_type, DW_OP_GNU_regval_type});
    return named ? std::optional(static_cast<unsigned>(step.number)) : std::nullopt;
}

class Machine {
public:
    Machine(Dwarf_Attribute attribute, Activation& activation, const Operands& operands)
        : attribute_(attribute), activation_(activation), operands_(operands) {
        constexpr int deepest = 16;
        if (++operands_.depth > deepest) {
            damaged("a location depends on itself");
        }
        if (const auto first = std::exchange(operands_.first, std::nullopt)) {
            push(*first);
        }
    }

    Location run(Steps steps) {
        constexpr int mostSteps = 10000;
        int taken = 0;
        for (std::size_t at = 0; at < steps.size(); ++at) {
            if (++taken > mostSteps) {
                damaged("a location never ends");
            }
            const Dwarf_Op& step = steps[at];
            if (step.atom == DW_OP_skip || (step.atom == DW_OP_bra && pop().bits != 0)) {
                const auto target =
                    step.offset + 3 + static_cast<Dwarf_Word>(static_cast<std::int16_t>(step.number));
                at = static_cast<std::size_t>(std::ranges::find(steps, target, &Dwarf_Op::offset) -
                                              steps.begin()) -
                     1;
            } else if (!oneOf(step.atom, {DW_OP_bra, DW_OP_nop, DW_OP_GNU_uninit})) {
                loadedFrom_.reset();
                if (!ends(step) && !pushes(step) && !shuffles(step) && !reads(step) && !computes(step)) {
                    unavailable(fmt::format("Its location uses DWARF's operation {:#x}, which rankdbg lacks.",
                                            step.atom));
                }
            }
        }
        if (!result_ && stack_.empty()) {
            optimisedOut();
        }
        return result_ ? *result_ : Location{.address = stack_.back().bits, .loadedFrom = loadedFrom_};
    }

private:
    void push(std::uint64_t bits) { stack_.push_back({bits}); }

    StackValue& top(std::size_t below = 0) {
        if (below >= stack_.size()) {
            damaged("a location lacks an operand");
        }
        return stack_[stack_.size() - 1 - below];
    }

    StackValue pop() {
        const auto value = top();
        stack_.pop_back();
        return value;
    }

    Die dieOf(const Dwarf_Op& step) {
        Dwarf_Die die;
        return dwarf_getlocation_die(&attribute_, &step, &die) == 0 ? Die(die) : Die();
    }

    Dwarf_Attribute attributeOf(const Dwarf_Op& step) {
        Dwarf_Attribute found;
        if (dwarf_getlocation_attr(&attribute_, &step, &found) != 0) {
            optimisedOut();
        }
        return found;
    }

    std::string blockOf(const Dwarf_Op& step) {
        auto holder = attributeOf(step);
        Dwarf_Block block{};
        return dwarf_formblock(&holder, &block) == 0 ? std::string(block.data, block.data + block.length)
                                                     : "";
    }

    std::uint64_t word(unsigned number) {
        return StackValue::typed({}, activation_.frame().readRegister(number)).bits;
    }

    // Those that say that the value has no address.
    bool ends(const Dwarf_Op& step) {
        if (within(step.atom, DW_OP_reg0, DW_OP_reg31) || step.atom == DW_OP_regx) {
            const auto number = registerIn(step).value_or(0);
            result_ = {.bytes = activation_.frame().readRegister(number), .inRegister = number};
        } else if (step.atom == DW_OP_stack_value) {
            result_ = {.bytes = top().bytes()};
        } else if (step.atom == DW_OP_implicit_value) {
            result_ = {.bytes = blockOf(step)};
        } else if (oneOf(step.atom, {DW_OP_implicit_pointer, DW_OP_GNU_implicit_pointer}) &&
                   step.number2 == 0) {
            result_ = {.pointsTo = dieOf(step)};
        } else if (oneOf(step.atom, {DW_OP_implicit_pointer, DW_OP_GNU_implicit_pointer,
                                     DW_OP_GNU_parameter_ref, DW_OP_bit_piece})) {
            optimisedOut();
        } else {
            return false;
        }
        return true;
    }

    bool pushes(const Dwarf_Op& step) {
        if (within(step.atom, DW_OP_lit0, DW_OP_lit31)) {
            push(step.atom - DW_OP_lit0);
        } else if (within(step.atom, DW_OP_const1u, DW_OP_consts)) {
            push(step.number);
        } else if (oneOf(step.atom, {DW_OP_addr, DW_OP_addrx, DW_OP_GNU_addr_index})) {
            Dwarf_Addr address = step.number;
            if (step.atom != DW_OP_addr) {
                auto holder = attributeOf(step);
                dwarf_formaddr(&holder, &address);
            }
            if (address == 0) { // the linker has dropped the variable
                optimisedOut();
            }
            push(activation_.program().addressOfVariable(activation_.image(), address, activation_.memory()));
        } else if (oneOf(step.atom, {DW_OP_const_type, DW_OP_GNU_const_type})) {
            stack_.push_back(StackValue::typed(dieOf(step), blockOf(step)));
        } else if (step.atom == DW_OP_push_object_address && operands_.object) {
            push(*operands_.object);
        } else {
            return false;
        }
        return true;
    }

    bool shuffles(const Dwarf_Op& step) {
        if (oneOf(step.atom, {DW_OP_dup, DW_OP_over, DW_OP_pick})) {
            const auto copy = top(step.atom == DW_OP_pick ? step.number : step.atom == DW_OP_over ? 1 : 0);
            stack_.push_back(copy);
        } else if (step.atom == DW_OP_drop) {
            pop();
        } else if (step.atom == DW_OP_swap) {
            std::swap(top(), top(1));
        } else if (step.atom == DW_OP_rot) {
            std::swap(top(), top(1));
            std::swap(top(1), top(2));
        } else {
            return false;
        }
        return true;
    }

    bool reads(const Dwarf_Op& step) {
        if (within(step.atom, DW_OP_breg0, DW_OP_breg31)) {
            push(word(step.atom - DW_OP_breg0) + step.number);
        } else if (step.atom == DW_OP_bregx) {
            push(word(static_cast<unsigned>(step.number)) + step.number2);
        } else if (const auto number = registerIn(step)) {
            stack_.push_back(StackValue::typed(dieOf(step), activation_.frame().readRegister(*number)));
        } else if (step.atom == DW_OP_fbreg) {
            push(activation_.frameBase(operands_.depth) + step.number);
        } else if (step.atom == DW_OP_call_frame_cfa) {
            push(canonicalFrameAddress(activation_));
        } else if (oneOf(step.atom,
                         {DW_OP_deref, DW_OP_deref_size, DW_OP_deref_type, DW_OP_GNU_deref_type})) {
            std::string bytes(
                std::min<std::size_t>(step.atom == DW_OP_deref ? sizeof(Address) : step.number, 16), 0);
            loadedFrom_ = pop().bits;
            activation_.memory().read(*loadedFrom_, bytes);
            const bool generic = oneOf(step.atom, {DW_OP_deref, DW_OP_deref_size});
            stack_.push_back(StackValue::typed(generic ? Die() : dieOf(step), bytes));
        } else if (oneOf(step.atom, {DW_OP_form_tls_address, DW_OP_GNU_push_tls_address})) {
            push(activation_.threadLocal(pop().bits));
        } else if (oneOf(step.atom, {DW_OP_call2, DW_OP_call4, DW_OP_call_ref})) {
            push(activation_.locate(dieOf(step), operands_.depth).number());
        } else if (step.atom == DW_OP_GNU_variable_value) {
            push(static_cast<std::uint64_t>(activation_.integerIn(dieOf(step), operands_.depth)));
        } else if (oneOf(step.atom, {DW_OP_entry_value, DW_OP_GNU_entry_value})) {
            pushEntryValue(attributeOf(step));
        } else {
            return false;
        }
        return true;
    }

    void pushEntryValue(Dwarf_Attribute inner) {
        Dwarf_Op* steps = nullptr;
        std::size_t count = 0;
        const auto number =
            dwarf_getlocation(&inner, &steps, &count) == 0 && count == 1 ? registerIn(*steps) : std::nullopt;
        if (!number) {
            optimisedOut();
        }
        Dwarf_Die type;
        const bool typed = dwarf_getlocation_die(&inner, steps, &type) == 0;
        const StackValue passed{activation_.passedIn(*number, operands_.depth)};
        stack_.push_back(typed ? StackValue::typed(Die(type), passed.bytes()) : passed);
    }

    bool computes(const Dwarf_Op& step) {
        if (step.atom == DW_OP_plus_uconst) {
            top().bits += step.number;
        } else if (oneOf(step.atom, {DW_OP_convert, DW_OP_GNU_convert})) {
            top() = top().convertedTo(step.number == 0 ? Die() : dieOf(step));
        } else if (oneOf(step.atom, {DW_OP_reinterpret, DW_OP_GNU_reinterpret})) {
            top() = StackValue::typed(step.number == 0 ? Die() : dieOf(step), top().bytes());
        } else if (const auto changed = applyUnary(step.atom, top())) {
            top() = *changed;
        } else if (const auto joined =
                       stack_.size() > 1 ? applyBinary(step.atom, top(1), top()) : std::nullopt) {
            pop();
            top() = *joined;
        } else {
            return false;
        }
        return true;
    }

    Dwarf_Attribute attribute_;
    Activation& activation_;
    Operands operands_;
    std::vector<StackValue> stack_;
    std::optional<Location> result_;
    std::optional<Address> loadedFrom_;
};

// Adds one piece of a variable that the compiler has taken apart.
void addPiece(Location& whole, std::size_t size, const std::function<Location()>& locate, Memory& memory) {
    constexpr std::size_t largest = 65536;
    if (size > largest) {
        damaged("a variable has a piece of absurd size");
    }
    std::string bytes;
    try {
        const auto piece = locate();
        bytes = piece.address ? std::string(size, 0) : piece.bytes.substr(0, size);
        if (piece.address) {
            memory.read(*piece.address, bytes);
        }
    } catch (const Problem& problem) {
        if (problem.kind() != ErrorKind::OptimisedOut) {
            throw;
        }
        bytes.clear();
    }
    whole.lost.resize(whole.bytes.size() + bytes.size(), false);
    whole.lost.resize(whole.bytes.size() + size, true);
    whole.bytes += bytes;
    whole.bytes.resize(whole.lost.size());
}

} // namespace

std::uint64_t Location::number() const {
    if (!address && (bytes.empty() || std::ranges::count(lost, true) > 0)) {
        optimisedOut();
    }
    return address ? *address : StackValue::typed({}, bytes).bits;
}

Location evaluate(Dwarf_Attribute attribute, Activation& activation, const Operands& operands) {
    Dwarf_Op* first = nullptr;
    std::size_t count = 0;
    if (dwarf_getlocation(&attribute, &first, &count) != 0 &&
        dwarf_getlocation_addr(&attribute, activation.pcInFile(), &first, &count, 1) != 1) {
        optimisedOut();
    }
    Steps steps(first, count);
    Location whole;
    for (;;) {
        const auto end = std::ranges::find(steps, DW_OP_piece, &Dwarf_Op::atom);
        const auto locate = [&] {
            return Machine(attribute, activation, operands).run({steps.begin(), end});
        };
        if (end == steps.end()) {
            return steps.size() == count ? locate() : whole;
        }
        addPiece(whole, end->number, locate, activation.memory());
        steps = {end + 1, steps.end()};
    }
}

Address canonicalFrameAddress(Activation& activation) {
    for (Dwarf_CFI* rules : activation.image().binary->frameRules()) {
        Dwarf_Frame* found = nullptr;
        if (dwarf_cfi_addrframe(rules, activation.pcInFile(), &found) != 0) {
            continue;
        }
        const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> row(found, std::free);
        Dwarf_Op* steps = nullptr;
        std::size_t count = 0;
        if (dwarf_frame_cfa(row.get(), &steps, &count) == 0 && count > 0) {
            return Machine({}, activation, {}).run({steps, count}).number();
        }
    }
    unavailable(
        "The program does not say how to find this frame. Compile it with -fasynchronous-unwind-tables.");
}

bool isStatic(Dwarf_Attribute attribute) {
    Dwarf_Op* first = nullptr;
    std::size_t count = 0;
    return dwarf_getlocation(&attribute, &first, &count) == 0 &&
           std::ranges::all_of(Steps(first, count), [](const Dwarf_Op& step) {
               return within(step.atom, DW_OP_addr, DW_OP_lit31) ||
                      oneOf(step.atom, {DW_OP_addrx, DW_OP_form_tls_address, DW_OP_GNU_push_tls_address});
           });
}

} // namespace rankdbg::symbols
