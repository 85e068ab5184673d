#include "symbols/location.hpp"

#include "symbols/activation.hpp"
#include "symbols/stack_value.hpp"
#include "symbols/steps.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::symbols {
namespace {

class Machine {
public:
    Machine(const Steps& steps, Activation& activation, const Operands& operands)
        : steps_(steps), activation_(activation), operands_(operands) {
        constexpr int deepest = 16;
        if (++operands_.depth > deepest) {
            damaged("a location depends on itself");
        }
        if (const auto first = std::exchange(operands_.first, std::nullopt)) {
            push(*first);
        }
    }

    Location run() {
        constexpr int mostSteps = 10000;
        int taken = 0;
        for (std::size_t at = 0; at < steps_.all.size(); ++at) {
            if (++taken > mostSteps) {
                damaged("a location never ends");
            }
            const Dwarf_Op& step = steps_.all[at];
            if (step.atom == DW_OP_skip || (step.atom == DW_OP_bra && pop().bits != 0)) {
                at = steps_.targetOf(step) - 1;
            } else if (!oneOf(step.atom, {DW_OP_bra, DW_OP_nop, DW_OP_GNU_uninit})) {
                loadedFrom_.reset();
                if (!ends(step) && !pushes(step) && !shuffle(step, stack_) && !reads(step) &&
                    !computes(step)) {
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
            result_ = {.bytes = steps_.blockOf(step)};
        } else if (oneOf(step.atom, {DW_OP_implicit_pointer, DW_OP_GNU_implicit_pointer}) &&
                   step.number2 == 0) {
            result_ = {.pointsTo = steps_.dieOf(step)};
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
            const auto address = steps_.addressOf(step);
            push(activation_.program().addressOfVariable(activation_.image(), address, activation_.memory()));
        } else if (oneOf(step.atom, {DW_OP_const_type, DW_OP_GNU_const_type})) {
            stack_.push_back(StackValue::typed(steps_.dieOf(step), steps_.blockOf(step)));
        } else if (step.atom == DW_OP_push_object_address && operands_.object) {
            push(*operands_.object);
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
            stack_.push_back(
                StackValue::typed(steps_.dieOf(step), activation_.frame().readRegister(*number)));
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
            stack_.push_back(StackValue::typed(generic ? Die() : steps_.dieOf(step), bytes));
        } else if (oneOf(step.atom, {DW_OP_form_tls_address, DW_OP_GNU_push_tls_address})) {
            push(activation_.threadLocal(pop().bits));
        } else if (oneOf(step.atom, {DW_OP_call2, DW_OP_call4, DW_OP_call_ref})) {
            push(activation_.locate(steps_.dieOf(step), operands_.depth).number());
        } else if (step.atom == DW_OP_GNU_variable_value) {
            push(static_cast<std::uint64_t>(activation_.integerIn(steps_.dieOf(step), operands_.depth)));
        } else if (oneOf(step.atom, {DW_OP_entry_value, DW_OP_GNU_entry_value})) {
            pushEntryValue(steps_.attributeOf(step));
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
            top() = top().convertedTo(step.number == 0 ? Die() : steps_.dieOf(step));
        } else if (oneOf(step.atom, {DW_OP_reinterpret, DW_OP_GNU_reinterpret})) {
            top() = StackValue::typed(step.number == 0 ? Die() : steps_.dieOf(step), top().bytes());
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

    Steps steps_;
    Activation& activation_;
    Operands operands_;
    std::vector<StackValue> stack_;
    std::optional<Location> result_;
    std::optional<Address> loadedFrom_;
};

// Adds one piece of a variable that the compiler has taken apart.
void addPiece(Location& whole, std::size_t size, const std::function<Location()>& locate, Memory& memory) {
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
    const auto steps = Steps::at(attribute, activation.pcInFile());
    const auto pieces = steps.pieces();
    Location whole;
    for (const auto& piece : pieces) {
        const auto locate = [&] { return Machine(piece.steps, activation, operands).run(); };
        addPiece(whole, piece.size, locate, activation.memory());
    }
    return pieces.empty() ? Machine(steps, activation, operands).run() : whole;
}

Address canonicalFrameAddress(Activation& activation) {
    std::shared_ptr<Dwarf_Frame> row;
    const auto steps = Steps::ofFrameAddress(*activation.image().binary, activation.pcInFile(), row);
    return Machine(steps, activation, {}).run().number();
}

bool isStatic(Dwarf_Attribute attribute) {
    Dwarf_Op* first = nullptr;
    std::size_t count = 0;
    return dwarf_getlocation(&attribute, &first, &count) == 0 &&
           std::ranges::all_of(std::span(first, count), [](const Dwarf_Op& step) {
               return within(step.atom, DW_OP_addr, DW_OP_lit31) ||
                      oneOf(step.atom, {DW_OP_addrx, DW_OP_form_tls_address, DW_OP_GNU_push_tls_address});
           });
}

} // namespace rankdbg::symbols
