#include "patching/term_writer.hpp"

namespace rankdbg::patching {
namespace {

using filters::Op;
constexpr auto rax = StubFrame::rax;
constexpr auto rcx = StubFrame::rcx;
constexpr auto rdx = StubFrame::rdx;

bool fitsField(const filters::Term& term) {
    return term.constant() && term.number() == static_cast<std::int32_t>(term.number());
}

bool addsConstant(const filters::Term& term) {
    return term.op() == Op::Add && fitsField(term.operands()[1]);
}

bool isComparison(Op op) {
    return op == Op::Equal || op == Op::Less || op == Op::Below;
}

// Of rax or rcx.
ZydisRegister partOf(ZydisRegister whole, int size) {
    const auto kind = size == 1   ? ZYDIS_REGCLASS_GPR8
                      : size == 2 ? ZYDIS_REGCLASS_GPR16
                                  : ZYDIS_REGCLASS_GPR32;
    return size == 8 ? whole : ZydisRegisterEncode(kind, static_cast<ZyanU8>(ZydisRegisterGetId(whole)));
}

void widen(Assembler& code, ZydisRegister to, Operand from, int size, bool hasSign) {
    if (size == 8 || (size == 4 && !hasSign)) {
        code.move(partOf(to, size), from);
    } else {
        code.emit(!hasSign    ? ZYDIS_MNEMONIC_MOVZX
                  : size == 4 ? ZYDIS_MNEMONIC_MOVSXD
                              : ZYDIS_MNEMONIC_MOVSX,
                  {to, from});
    }
}

} // namespace

TermWriter::TermWriter(Assembler& code, StubFrame frame, Assembler::Label doubt, const std::vector<Term>& all)
    : code_(code), frame_(frame), doubt_(doubt) {
    for (const auto& term : all) {
        countUses(term);
    }
}

int TermWriter::numberOf(const Term& term) {
    if (const auto known = numbers_.find(term.identity()); known != numbers_.end()) {
        return known->second;
    }
    std::vector<std::int64_t> shape = {static_cast<int>(term.op()), term.size(), term.number()};
    for (const auto& operand : term.operands()) {
        shape.push_back(numberOf(operand));
    }
    return numbers_[term.identity()] = shapes_.try_emplace(shape, shapes_.size()).first->second;
}

void TermWriter::countUses(const Term& term) {
    if (++uses_[numberOf(term)] == 1) {
        for (const auto& operand : term.operands()) {
            countUses(operand);
        }
    }
}

std::int64_t TermWriter::newSlot() {
    needed_.size += 8;
    return needed_.size - StubFrame::redZone - 8;
}

// Whether it needs no register but the one that it ends in.
bool TermWriter::isChain(const Term& term) {
    const auto op = term.op();
    return kept_.contains(numberOf(term)) || term.operands().empty() ||
           ((op == Op::Load || op == Op::SignExtend || op == Op::ZeroExtend || addsConstant(term)) &&
            isChain(term.operands()[0]));
}

void TermWriter::readRegister(ZydisRegister to, std::int64_t number) {
    constexpr std::array<ZyanU8, 8> byDwarf = {0, 2, 1, 3, 6, 7, 5, 4};
    constexpr std::int64_t stackPointer = 7;
    constexpr std::int64_t firstVector = 17;
    if (number < 3) {
        code_.move(to, StubFrame::at(StubFrame::registers + 8 * number));
    } else if (number == stackPointer) {
        code_.emit(ZYDIS_MNEMONIC_LEA, {to, StubFrame::at(frame_.size)});
    } else if (number < firstVector) {
        const auto id =
            number < 8 ? byDwarf.at(static_cast<std::size_t>(number)) : static_cast<ZyanU8>(number);
        code_.move(to, ZydisRegisterEncode(ZYDIS_REGCLASS_GPR64, id));
    } else if (frame_.savesReals && number < firstVector + 2) {
        code_.move(to, StubFrame::at(StubFrame::vectors + 16 * (number - firstVector)));
    } else {
        code_.emit(ZYDIS_MNEMONIC_MOVQ,
                   {to, ZydisRegisterEncode(ZYDIS_REGCLASS_XMM, static_cast<ZyanU8>(number - firstVector))});
    }
}

// A sum that is used again is computed as one, so that it is kept. `whole` says that this is that
// computation.
Operand TermWriter::addressIn(ZydisRegister scratch, const Term& address, int size, bool whole) {
    const bool offset =
        addsConstant(address) && (whole || uses_[numberOf(address)] == 1 || isChain(address.operands()[0]));
    computeIn(scratch, offset ? address.operands()[0] : address);
    return Operand::at(scratch, offset ? address.operands()[1].number() : 0, size);
}

void TermWriter::compute(const Term& term) {
    computeIn(rax, term);
}

// Only a chain can go to another register than rax.
void TermWriter::computeIn(ZydisRegister to, const Term& term) {
    const int number = numberOf(term);
    if (const auto kept = kept_.find(number); kept != kept_.end()) {
        code_.move(to, StubFrame::at(kept->second));
        return;
    }
    const bool worthKeeping = uses_[number] > 1 && !isChain(term);
    const auto op = term.op();
    if (op == Op::Constant) {
        code_.move(to, term.number());
    } else if (op == Op::Register) {
        readRegister(to, term.number());
    } else if (op == Op::ThreadPointer) {
        code_.emit(ZYDIS_MNEMONIC_MOV, {to, Operand::at(ZYDIS_REGISTER_NONE, 0)},
                   ZYDIS_ATTRIB_HAS_SEGMENT_FS);
    } else if (op == Op::Load) {
        widen(code_, to, addressIn(to, term.operands()[0], term.size()), term.size(), false);
    } else if (op == Op::SignExtend || op == Op::ZeroExtend) {
        computeIn(to, term.operands()[0]);
        widen(code_, to, partOf(to, term.size()), term.size(), op == Op::SignExtend);
    } else if (addsConstant(term)) {
        code_.emit(ZYDIS_MNEMONIC_LEA, {to, addressIn(to, term, 8, true)});
    } else if (op == Op::Choose || op == Op::Require) {
        computeBranching(term);
    } else if (op >= Op::RealAdd) {
        computeReal(term);
    } else {
        computeWhole(term);
    }
    if (worthKeeping) {
        code_.move(StubFrame::at(kept_[number] = newSlot()), to);
    }
}

// Leaves the left operand in rax, and gives the right one.
Operand TermWriter::computePair(const Term& term, bool takesConstant) {
    const Term& left = term.operands()[0];
    const Term& right = term.operands()[1];
    if (isChain(right)) {
        compute(left);
        if (takesConstant && fitsField(right)) {
            return right.number();
        }
        computeIn(rcx, right);
    } else if (isChain(left)) {
        compute(right);
        code_.move(rcx, rax);
        compute(left);
    } else {
        const auto slot = StubFrame::at(newSlot());
        compute(right);
        code_.move(slot, rax);
        compute(left);
        code_.move(rcx, slot);
    }
    return rcx;
}

TermWriter::Kept TermWriter::jumpIf(const Term& test, bool holds, Assembler::Label label) {
    const auto& operands = test.operands();
    const bool fresh = !kept_.contains(numberOf(test));
    if (fresh && test.op() == Op::Choose && operands[2].constant() == 0) { // a conjunction
        const auto skip = code_.newLabel();
        auto afterFirst = jumpIf(operands[0], false, holds ? skip : label);
        jumpIf(operands[1], holds, label);
        if (holds) {
            arrive(skip, afterFirst);
        }
        return afterFirst;
    }
    if (fresh && isComparison(test.op())) {
        code_.emit(ZYDIS_MNEMONIC_CMP, {rax, computePair(test, true)});
        code_.jump(test.op() == Op::Equal  ? (holds ? ZYDIS_MNEMONIC_JZ : ZYDIS_MNEMONIC_JNZ)
                   : test.op() == Op::Less ? (holds ? ZYDIS_MNEMONIC_JL : ZYDIS_MNEMONIC_JNL)
                                           : (holds ? ZYDIS_MNEMONIC_JB : ZYDIS_MNEMONIC_JNB),
                   label);
    } else {
        compute(test);
        code_.emit(ZYDIS_MNEMONIC_TEST, {rax, rax});
        code_.jump(holds ? ZYDIS_MNEMONIC_JNZ : ZYDIS_MNEMONIC_JZ, label);
    }
    return kept_;
}

void TermWriter::arrive(Assembler::Label label, Kept kept) {
    code_.bind(label);
    kept_ = std::move(kept);
}

void TermWriter::computeBranching(const Term& term) {
    const auto& operands = term.operands();
    if (term.op() == Op::Require) {
        jumpIf(operands[0], false, doubt_);
        compute(operands[1]);
        return;
    }
    const auto otherwise = code_.newLabel();
    const auto end = code_.newLabel();
    const auto common = jumpIf(operands[0], false, otherwise);
    compute(operands[1]);
    code_.jump(ZYDIS_MNEMONIC_JMP, end);
    arrive(otherwise, common);
    compute(operands[2]);
    arrive(end, common);
}

void TermWriter::computeWhole(const Term& term) {
    static const std::map<Op, ZydisMnemonic> mnemonics = {
        {Op::Add, ZYDIS_MNEMONIC_ADD},        {Op::CheckedAdd, ZYDIS_MNEMONIC_ADD},
        {Op::Subtract, ZYDIS_MNEMONIC_SUB},   {Op::CheckedSubtract, ZYDIS_MNEMONIC_SUB},
        {Op::Multiply, ZYDIS_MNEMONIC_IMUL},  {Op::CheckedMultiply, ZYDIS_MNEMONIC_IMUL},
        {Op::Divide, ZYDIS_MNEMONIC_IDIV},    {Op::UnsignedDivide, ZYDIS_MNEMONIC_DIV},
        {Op::Remainder, ZYDIS_MNEMONIC_IDIV}, {Op::UnsignedRemainder, ZYDIS_MNEMONIC_DIV},
        {Op::And, ZYDIS_MNEMONIC_AND},        {Op::Or, ZYDIS_MNEMONIC_OR},
        {Op::Xor, ZYDIS_MNEMONIC_XOR},        {Op::ShiftLeft, ZYDIS_MNEMONIC_SHL},
        {Op::ShiftRight, ZYDIS_MNEMONIC_SHR}, {Op::ShiftRightSigned, ZYDIS_MNEMONIC_SAR},
        {Op::Equal, ZYDIS_MNEMONIC_SETZ},     {Op::Less, ZYDIS_MNEMONIC_SETL},
        {Op::Below, ZYDIS_MNEMONIC_SETB}};
    const auto op = term.op();
    const auto mnemonic = mnemonics.at(op);
    const bool divides = mnemonic == ZYDIS_MNEMONIC_IDIV || mnemonic == ZYDIS_MNEMONIC_DIV;
    const bool shifts = op >= Op::ShiftLeft && op <= Op::ShiftRightSigned;
    const auto right = computePair(term, !divides && !shifts && mnemonic != ZYDIS_MNEMONIC_IMUL);
    if (isComparison(op)) {
        code_.emit(ZYDIS_MNEMONIC_CMP, {rax, right});
        code_.emit(mnemonic, {ZYDIS_REGISTER_AL});
        widen(code_, rax, ZYDIS_REGISTER_AL, 1, false);
    } else if (divides) {
        code_.emit(ZYDIS_MNEMONIC_LEA, {rdx, Operand::at(rcx, 1)});
        code_.emit(ZYDIS_MNEMONIC_CMP, {rdx, 1});
        code_.jump(ZYDIS_MNEMONIC_JBE, doubt_);
        mnemonic == ZYDIS_MNEMONIC_IDIV ? code_.emit(ZYDIS_MNEMONIC_CQO) : code_.move(rdx, 0);
        code_.emit(mnemonic, {rcx});
        if (op == Op::Remainder || op == Op::UnsignedRemainder) {
            code_.move(rax, rdx);
        }
    } else {
        code_.emit(mnemonic, {rax, shifts ? Operand(ZYDIS_REGISTER_CL) : right});
        if (op >= Op::CheckedAdd && op <= Op::CheckedMultiply) {
            code_.jump(ZYDIS_MNEMONIC_JO, doubt_);
        }
    }
}

// With SSE's own encodings, which leave the upper parts of the vector registers alone.
void TermWriter::computeReal(const Term& term) {
    static const std::map<Op, std::pair<ZydisMnemonic, ZydisMnemonic>> mnemonics = {
        {Op::RealAdd, {ZYDIS_MNEMONIC_ADDSS, ZYDIS_MNEMONIC_ADDSD}},
        {Op::RealSubtract, {ZYDIS_MNEMONIC_SUBSS, ZYDIS_MNEMONIC_SUBSD}},
        {Op::RealMultiply, {ZYDIS_MNEMONIC_MULSS, ZYDIS_MNEMONIC_MULSD}},
        {Op::RealDivide, {ZYDIS_MNEMONIC_DIVSS, ZYDIS_MNEMONIC_DIVSD}},
        {Op::RealEqual, {ZYDIS_MNEMONIC_CMPSS, ZYDIS_MNEMONIC_CMPSD}},
        {Op::RealLess, {ZYDIS_MNEMONIC_CMPSS, ZYDIS_MNEMONIC_CMPSD}},
        {Op::RealAtMost, {ZYDIS_MNEMONIC_CMPSS, ZYDIS_MNEMONIC_CMPSD}},
        {Op::SquareRoot, {ZYDIS_MNEMONIC_SQRTSS, ZYDIS_MNEMONIC_SQRTSD}},
        {Op::IntegerOfReal, {ZYDIS_MNEMONIC_CVTTSS2SI, ZYDIS_MNEMONIC_CVTTSD2SI}},
        {Op::RealOfInteger, {ZYDIS_MNEMONIC_CVTSI2SS, ZYDIS_MNEMONIC_CVTSI2SD}},
        {Op::RealOfReal, {ZYDIS_MNEMONIC_CVTSD2SS, ZYDIS_MNEMONIC_CVTSS2SD}}};
    constexpr auto first = ZYDIS_REGISTER_XMM0;
    constexpr auto second = ZYDIS_REGISTER_XMM1;
    const auto op = term.op();
    const auto mnemonic = term.size() == 4 ? mnemonics.at(op).first : mnemonics.at(op).second;
    const bool paired = term.operands().size() == 2;
    needed_.savesReals = true;
    paired ? code_.emit(ZYDIS_MNEMONIC_MOVQ, {second, computePair(term, false)})
           : compute(term.operands()[0]);
    code_.emit(ZYDIS_MNEMONIC_MOVQ, {first, rax});
    if (op == Op::IntegerOfReal) { // only the mark of a failure, the lowest word, overflows here
        code_.emit(mnemonic, {rax, first});
        code_.emit(ZYDIS_MNEMONIC_CMP, {rax, 1});
        code_.jump(ZYDIS_MNEMONIC_JO, doubt_);
    } else if (op >= Op::RealEqual && op <= Op::RealAtMost) { // the processor has them in the same order
        code_.emit(mnemonic, {first, second, static_cast<int>(op) - static_cast<int>(Op::RealEqual)});
        code_.emit(ZYDIS_MNEMONIC_MOVQ, {rax, first});
        code_.emit(ZYDIS_MNEMONIC_AND, {rax, 1});
    } else {
        code_.emit(mnemonic, {first, paired ? second : op == Op::RealOfInteger ? rax : first});
        code_.emit(term.size() == 4 ? ZYDIS_MNEMONIC_MOVD : ZYDIS_MNEMONIC_MOVQ,
                   {partOf(rax, term.size()), first});
    }
}

} // namespace rankdbg::patching
