#include "symbols/activation.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>

namespace rankdbg::symbols {
namespace {

bool isBlock(const Die& die) {
    return die.tag() == DW_TAG_lexical_block;
}

// Adds the blocks and inlined calls inside `outer` that hold the instruction, outermost first.
bool descend(const Die& outer, Address pc, std::vector<Die>& scopes) {
    constexpr std::size_t deepest = 200;
    for (const Die& child : scopes.size() < deepest ? outer.children() : std::vector<Die>()) {
        const bool bare = isBlock(child) && !child.own(DW_AT_low_pc) && !child.own(DW_AT_ranges);
        if ((isBlock(child) || child.tag() == DW_TAG_inlined_subroutine) && (bare || child.covers(pc))) {
            scopes.push_back(child);
            if (descend(child, pc, scopes) || !bare) {
                return true;
            }
            scopes.pop_back();
        }
    }
    return false;
}

Die procedureOf(Die die, Binary& binary) {
    while (die && die.tag() != DW_TAG_subprogram) {
        die = binary.parentOf(die);
    }
    return die;
}

Location constantIn(Dwarf_Attribute attribute) {
    Dwarf_Block block{};
    if (const auto number = constantOf(attribute)) {
        const std::array<std::int64_t, 2> wide = {*number, *number < 0 ? -1 : 0};
        return {.bytes = std::string(reinterpret_cast<const char*>(wide.data()), sizeof wide)};
    }
    if (dwarf_formblock(&attribute, &block) == 0) {
        return {.bytes = std::string(block.data, block.data + block.length)};
    }
    const char* text = dwarf_formstring(&attribute);
    return {.bytes = text != nullptr ? text : ""};
}

void collectCalls(const Die& scope, std::vector<Die>& calls, int depth) {
    constexpr int deepest = 200;
    for (const Die& child : depth < deepest ? scope.children() : std::vector<Die>()) {
        if (child.tag() == DW_TAG_call_site || child.tag() == DW_TAG_GNU_call_site) {
            calls.push_back(child);
        } else if (isBlock(child) || child.tag() == DW_TAG_inlined_subroutine) {
            collectCalls(child, calls, depth + 1);
        }
    }
}

// The calls that `caller` makes of `callee` by its name.
std::vector<Die> callsOf(const Die& callee, const Die& caller) {
    std::vector<Die> calls;
    collectCalls(caller, calls, 0);
    std::erase_if(calls, [&](const Die& call) {
        const Die target =
            call.reference(call.own(DW_AT_call_origin) ? DW_AT_call_origin : DW_AT_abstract_origin);
        return target.name() != callee.name();
    });
    return calls;
}

bool returnsTo(const Die& call, Address address) {
    auto attribute = call.attribute(call.own(DW_AT_call_return_pc) ? DW_AT_call_return_pc : DW_AT_low_pc);
    Dwarf_Addr found = 0;
    return attribute && dwarf_formaddr(&*attribute, &found) == 0 && found == address;
}

bool isPassedIn(const Die& parameter, unsigned number) {
    auto where = parameter.attribute(DW_AT_location);
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    return where && dwarf_getlocation(&*where, &steps, &count) == 0 && count == 1 &&
           (steps->atom == DW_OP_regx ? steps->number == number : steps->atom == DW_OP_reg0 + number);
}

} // namespace

Activation::Activation(Program& program, Memory& memory, Frame& frame)
    : program_(&program), memory_(&memory), frame_(&frame),
      image_(program.imageAt(frame.position().pc).value_or(Image())) {
    if (const Die procedure = image_.binary != nullptr ? image_.binary->procedureAt(pcInFile()) : Die()) {
        scopes_.push_back(procedure);
        descend(procedure, pcInFile(), scopes_);
        std::ranges::reverse(scopes_);
        selectFrame();
    }
}

// Of the calls that were inlined at this instruction, the frame is the one with its name. If a procedure was
// inlined into itself, the line of the inner call tells them apart.
void Activation::selectFrame() {
    const auto& at = frame_->position();
    const auto wanted = toLower(std::string_view(at.function).substr(at.function.rfind(':') + 1));
    std::int64_t callLine = 0;
    bool named = false;
    for (std::size_t start = 0, end = 0; end < scopes_.size(); ++end) {
        if (isBlock(scopes_[end])) {
            continue;
        }
        const bool fits = scopes_[end].named(wanted) && (!named || callLine == at.line);
        if (fits || (!named && end + 1 == scopes_.size())) {
            first_ = start;
            count_ = end + 1 - start;
            named = true;
        }
        callLine = scopes_[end].number(DW_AT_call_line).value_or(0);
        start = end + 1;
    }
}

Activation Activation::in(const Image& image) const {
    auto other = *this;
    if (image != image_) {
        other.image_ = image;
        other.scopes_.clear();
        other.first_ = other.count_ = 0;
    }
    return other;
}

Activation Activation::reading(Memory& memory) const {
    auto other = *this;
    other.memory_ = &memory;
    return other;
}

// Nothing if this is no call of the procedure. Optimised code describes a variable twice: once for all the
// procedure's copies, and with a location in each.
Die Activation::ownCopyOf(const Die& variable, const Die& procedure) const {
    if (!scopes_.empty() && procedure == scopes_.back()) {
        return variable;
    }
    const auto outer = std::span(scopes_).subspan(first_);
    const auto call = std::ranges::find(outer, procedure.origin(), &Die::origin);
    if (call == outer.end()) {
        return {};
    }
    for (const Die& scope : std::span(outer.begin(), call + 1)) {
        for (const Die& child : scope.children()) {
            if (child.origin() == variable.origin()) {
                return child;
            }
        }
    }
    optimisedOut();
}

Instance Activation::instanceOf(const Die& variable) const {
    const auto where = variable.attribute(DW_AT_location);
    const Die procedure = procedureOf(variable, *image_.binary);
    if (!procedure || variable.has(DW_AT_const_value) || (where && isStatic(*where))) {
        return {*this, variable};
    }
    const auto search = [&](Frame* frame) -> std::optional<Instance> {
        for (; frame != nullptr; frame = frame->caller()) {
            const Activation call = frame == frame_ ? *this : Activation(*program_, *memory_, *frame);
            if (const Die copy = call.ownCopyOf(variable, procedure)) {
                return Instance{call, copy};
            }
        }
        return std::nullopt;
    };
    if (auto found = search(frame_)) {
        return *found;
    }
    std::vector<Instance> elsewhere;
    for (Frame* innermost : frame_->otherThreads()) {
        if (auto found = search(innermost)) {
            elsewhere.push_back(*found);
        }
    }
    if (elsewhere.size() != 1) {
        unavailable(fmt::format("It depends on the frame of {}, which {}.", procedure.name(),
                                elsewhere.empty() ? "is on no thread" : "several threads have"));
    }
    return elsewhere.front();
}

Location Activation::locate(const Die& variable, int depth) const {
    auto [owner, die] = instanceOf(variable);
    if (const auto where = die.attribute(DW_AT_location)) {
        return evaluate(*where, owner, {.depth = depth});
    }
    if (const auto constant = die.attribute(DW_AT_const_value)) {
        return constantIn(*constant);
    }
    if (!die.flag(DW_AT_declaration)) {
        optimisedOut();
    }
    const auto symbol = die.has(DW_AT_linkage_name) ? die.text(DW_AT_linkage_name) : die.name();
    const auto address = program_->addressOfSymbol(symbol);
    if (!address) {
        unavailable(fmt::format("{} is defined in code without debug information. Compile that with -g.",
                                die.name()));
    }
    return {.address = address};
}

std::int64_t Activation::integerIn(const Die& variable, int depth) const {
    auto location = locate(variable, depth);
    const auto size = static_cast<std::size_t>(Type::of(variable, image_).size());
    if (size == 0 || size > sizeof(std::int64_t)) {
        damaged("a bound is not an integer");
    }
    if (const auto address = std::exchange(location.address, std::nullopt)) {
        location.bytes.resize(size);
        memory_->read(*address, location.bytes);
    }
    const auto spare = 8 * (sizeof(std::int64_t) - size);
    return static_cast<std::int64_t>(location.number() << spare) >> spare;
}

std::optional<std::int64_t> Activation::property(const Die& owner, unsigned attribute,
                                                 const Operands& operands) {
    const auto found = owner.attribute(attribute);
    if (!found) {
        return std::nullopt;
    }
    if (const auto constant = constantOf(*found)) {
        return constant;
    }
    if (const Die variable = owner.reference(attribute)) {
        return integerIn(variable);
    }
    return static_cast<std::int64_t>(evaluate(*found, *this, operands).number());
}

Address Activation::frameBase(int depth) {
    const auto base = scopes_.empty() ? std::nullopt : scopes_.back().attribute(DW_AT_frame_base);
    if (!base) {
        optimisedOut();
    }
    return evaluate(*base, *this, {.depth = depth}).number();
}

Address Activation::threadLocal(Address offset) {
    const auto symbol = image_.binary->symbolFile().symbolAt(offset, true);
    if (!symbol) {
        unavailable(
            "It is thread-local, and the program's table of symbols lacks it. Do not strip the program.");
    }
    return frame_->threadLocal(std::string(symbol->name)) + (offset - symbol->address);
}

std::uint64_t Activation::passedIn(unsigned number, int depth) {
    const auto isTail = [](const Die& call) {
        return call.own(DW_AT_call_tail_call) || call.own(DW_AT_GNU_tail_call);
    };
    // After a jump to its own start, the caller's arguments are no longer its own.
    if (scopes_.empty() || std::ranges::any_of(callsOf(scopes_.back(), scopes_.back()), isTail)) {
        optimisedOut();
    }
    Frame* outer = frame_;
    for (const Die& scope : std::span(scopes_).subspan(first_)) {
        outer = outer == nullptr || isBlock(scope) ? outer : outer->caller();
    }
    if (outer == nullptr) {
        optimisedOut();
    }
    Activation caller(*program_, *memory_, *outer);
    for (const Die& call : callsOf(scopes_.back(), caller.scopes_.empty() ? Die() : caller.scopes_.back())) {
        for (const Die& parameter :
             returnsTo(call, caller.pcInFile() + 1) ? call.children() : std::vector<Die>()) {
            const auto value = parameter.attribute(
                parameter.own(DW_AT_call_value) ? DW_AT_call_value : DW_AT_GNU_call_site_value);
            if (value && isPassedIn(parameter, number)) {
                return evaluate(*value, caller, {.depth = depth}).number();
            }
        }
    }
    optimisedOut();
}

} // namespace rankdbg::symbols
