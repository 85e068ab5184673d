#include "patching/stub.hpp"

#include "patching/term_writer.hpp"
#include "rank_abi/stubs.hpp"

namespace rankdbg::patching {
namespace {

template <class Number>
std::int64_t signedOf(Number number) {
    return static_cast<std::int64_t>(number);
}

std::vector<filters::Term> termsOf(const StubPlan& plan) {
    auto all = plan.conditions;
    if (plan.counted) {
        all.push_back(plan.counted->condition);
    }
    for (const auto& trace : plan.traces) {
        all.push_back(trace.condition);
        all.insert(all.end(), trace.logged.begin(), trace.logged.end());
    }
    return all;
}

class StubWriter : private StubFrame {
public:
    StubWriter(const StubPlan& plan, StubFrame frame)
        : StubFrame(frame), plan_(plan), terms_(code_, frame, trap_, termsOf(plan)) {}

    Stub write() {
        auto& [unsaved, body] = stub_.zones;
        code_.emit(ZYDIS_MNEMONIC_LEA, {rsp, at(-size)});
        unsaved.from = code_.size(); // the lowest store comes first, so only it can overflow the stack
        code_.move(at(registers), rax);
        unsaved.to = code_.size();
        save();
        body.from = code_.size();
        test();
        body.toPass = code_.size();
        code_.bind(pass_);
        unsaved.toPass = restore();
        stub_.displaced = code_.size();
        displaced();
        body.toTrap = stub_.trap = code_.size();
        code_.bind(trap_);
        unsaved.toTrap = restore();
        code_.emit(ZYDIS_MNEMONIC_INT3);
        stub_.afterTrap = code_.size();
        code_.jump(ZYDIS_MNEMONIC_JMP, plan_.displacement.site());
        code_.bind(returnAddress_);
        code_.word(plan_.displacement.end());
        stub_.displacement = plan_.displacement;
        stub_.code = code_.finish();
        return stub_;
    }

    [[nodiscard]] StubFrame needed() const { return terms_.needed(); }

private:
    // LAHF and SETO take a tenth of the time of PUSHF and POPF.
    void save() {
        constexpr std::int64_t raisedFlags = 0x3F;
        constexpr std::int64_t defaultControl =
            0x1F80; // no traps, and the rounding of the ordinary evaluator
        code_.move(at(registers + 8), rdx);
        code_.move(at(registers + 16), rcx);
        code_.emit(ZYDIS_MNEMONIC_LAHF);
        code_.emit(ZYDIS_MNEMONIC_SETO, {ZYDIS_REGISTER_AL});
        code_.move(at(flags), rax);
        if (savesReals) {
            code_.emit(ZYDIS_MNEMONIC_MOVUPS, {at(vectors, 16), ZYDIS_REGISTER_XMM0});
            code_.emit(ZYDIS_MNEMONIC_MOVUPS, {at(vectors + 16, 16), ZYDIS_REGISTER_XMM1});
            code_.emit(ZYDIS_MNEMONIC_STMXCSR, {at(programsControl, 4)});
            code_.move(ZYDIS_REGISTER_EAX, at(programsControl, 4));
            code_.emit(ZYDIS_MNEMONIC_AND, {rax, raisedFlags});
            code_.emit(ZYDIS_MNEMONIC_OR, {rax, defaultControl});
            code_.move(at(ownControl, 4), ZYDIS_REGISTER_EAX);
            code_.emit(ZYDIS_MNEMONIC_LDMXCSR, {at(ownControl, 4)});
        }
    }

    // Gives the place of its last instruction, which restores the stack pointer.
    std::size_t restore() {
        if (savesReals) {
            code_.emit(ZYDIS_MNEMONIC_LDMXCSR, {at(programsControl, 4)});
            code_.emit(ZYDIS_MNEMONIC_MOVUPS, {ZYDIS_REGISTER_XMM0, at(vectors, 16)});
            code_.emit(ZYDIS_MNEMONIC_MOVUPS, {ZYDIS_REGISTER_XMM1, at(vectors + 16, 16)});
        }
        code_.move(rax, at(flags));
        code_.emit(ZYDIS_MNEMONIC_ADD, {ZYDIS_REGISTER_AL, 127}); // overflows if SETO gave 1
        code_.emit(ZYDIS_MNEMONIC_SAHF);
        code_.move(rax, at(registers));
        code_.move(rdx, at(registers + 8));
        code_.move(rcx, at(registers + 16));
        const auto last = code_.size();
        code_.emit(ZYDIS_MNEMONIC_LEA, {rsp, at(size)});
        return last;
    }

    void test() {
        code_.move(rax, signedOf(plan_.off));
        code_.emit(ZYDIS_MNEMONIC_CMP, {Operand::at(rax, 0, 1), 0});
        code_.jump(ZYDIS_MNEMONIC_JNZ, pass_);
        for (const auto& condition : plan_.conditions) {
            terms_.jumpIf(condition, true, trap_);
        }
        if (plan_.counted) {
            terms_.jumpIf(plan_.counted->condition, false, pass_);
            code_.move(rax, signedOf(plan_.counted->passesLeft));
        }
        stub_.zones[1].to = code_.size();
        if (plan_.counted) {
            code_.emit(ZYDIS_MNEMONIC_SUB, {Operand::at(rax, 0), 1}, ZYDIS_ATTRIB_HAS_LOCK);
            code_.jump(ZYDIS_MNEMONIC_JS, trap_);
        } else if (!plan_.traces.empty()) {
            trace();
        }
    }

    // Every value is computed before the pass takes a place in the ring, since any of them may trap.
    void trace() {
        const auto held = at(terms_.newSlot(), 4);
        std::vector<std::int64_t> words;
        code_.move(held, 0);
        for (std::int64_t bit = 1; const auto& trace : plan_.traces) {
            const auto next = code_.newLabel();
            const auto kept = terms_.jumpIf(trace.condition, false, next);
            for (const auto& term : trace.logged) {
                terms_.compute(term);
                code_.move(at(words.emplace_back(terms_.newSlot())), rax);
            }
            code_.emit(ZYDIS_MNEMONIC_OR, {held, std::exchange(bit, 2 * bit)});
            terms_.arrive(next, kept);
        }
        code_.emit(ZYDIS_MNEMONIC_CMP, {held, 0});
        code_.jump(ZYDIS_MNEMONIC_JZ, pass_);
        const auto head = Operand::at(rcx, offsetof(stubs::Shared, head));
        code_.move(rcx, signedOf(plan_.shared));
        code_.move(rax, head);
        code_.emit(ZYDIS_MNEMONIC_CMP, {rax, Operand::at(rcx, offsetof(stubs::Shared, limit))});
        code_.jump(ZYDIS_MNEMONIC_JNB, trap_);
        code_.move(rax, 1);
        stub_.zones[1].to = code_.size();
        code_.emit(ZYDIS_MNEMONIC_XADD, {head, rax}, ZYDIS_ATTRIB_HAS_LOCK);
        record(held, words);
    }

    // rax has the pass's number, and rcx the address of what is shared.
    void record(Operand held, const std::vector<std::int64_t>& words) {
        using stubs::Pass;
        const auto field = [](std::size_t offset, int size) {
            return Operand::at(rcx, signedOf(offsetof(stubs::Shared, ring) + offset), size);
        };
        code_.move(rdx, rax);
        code_.emit(ZYDIS_MNEMONIC_AND, {rdx, signedOf(sizeof(stubs::Shared::ring) / sizeof(Pass) - 1)});
        code_.emit(ZYDIS_MNEMONIC_IMUL, {rdx, rdx, signedOf(sizeof(Pass))});
        code_.emit(ZYDIS_MNEMONIC_ADD, {rcx, rdx});
        code_.move(field(offsetof(Pass, layout), 4), plan_.layout);
        code_.move(ZYDIS_REGISTER_EDX, held);
        code_.move(field(offsetof(Pass, held), 4), ZYDIS_REGISTER_EDX);
        for (std::size_t i = 0; i < words.size(); ++i) {
            code_.move(rdx, at(words[i]));
            code_.move(field(offsetof(Pass, words) + 8 * i, 8), rdx);
        }
        code_.emit(ZYDIS_MNEMONIC_ADD, {rax, 1});
        code_.move(field(offsetof(Pass, sequence), 8), rax);
    }

    // A call gets the program's own return address, so that stacks and exceptions never see the stub.
    void displaced() {
        using enum Instruction::Kind;
        for (const auto& one : plan_.displacement.moved) {
            const auto target = one.target.value_or(0);
            stub_.origins[code_.size()] = one.address;
            if (one.kind == Branch) {
                code_.jump(static_cast<ZydisMnemonic>(one.mnemonic), target);
            } else if (one.kind == Plain) {
                code_.copy(one);
            } else {
                code_.push(returnAddress_);
                one.kind == Call ? code_.jump(ZYDIS_MNEMONIC_JMP, target) : code_.jumpThrough(target);
            }
        }
        if (plan_.displacement.moved.back().fallsThrough) {
            code_.jump(ZYDIS_MNEMONIC_JMP, plan_.displacement.end());
        }
    }

    const StubPlan& plan_;
    Assembler code_;
    Assembler::Label pass_ = code_.newLabel();
    Assembler::Label trap_ = code_.newLabel();
    Assembler::Label returnAddress_ = code_.newLabel();
    TermWriter terms_;
    Stub stub_;
};

} // namespace

// The first writing only measures the frame.
Stub buildStub(const StubPlan& plan) {
    StubWriter trial(plan, {});
    trial.write();
    return StubWriter(plan, trial.needed()).write();
}

} // namespace rankdbg::patching
