// Turns terms into code. Each is computed into rax, and one that is used twice is kept in the stub's frame.
#pragma once

#include "filters/term.hpp"
#include "patching/stub_frame.hpp"

#include <map>

namespace rankdbg::patching {

class TermWriter {
public:
    using Term = filters::Term;
    using Kept = std::map<int, std::int64_t>; // the slots of those that every path so far has computed

    // `all` are the terms that will be asked for.
    TermWriter(Assembler& code, StubFrame frame, Assembler::Label doubt, const std::vector<Term>& all);

    void compute(const Term& term);
    // Gives what is kept where the jump arrives, for `arrive`.
    Kept jumpIf(const Term& test, bool holds, Assembler::Label label);
    void arrive(Assembler::Label label, Kept kept);
    std::int64_t newSlot();
    // The frame that the code so far needs. If that is not the one that it was given, it must be written
    // again.
    [[nodiscard]] StubFrame needed() const { return needed_; }

private:
    int numberOf(const Term& term);
    void countUses(const Term& term);
    bool isChain(const Term& term);
    void computeIn(ZydisRegister to, const Term& term);
    Operand addressIn(ZydisRegister scratch, const Term& address, int size, bool whole = false);
    void readRegister(ZydisRegister to, std::int64_t number);
    Operand computePair(const Term& term, bool takesConstant);
    void computeBranching(const Term& term);
    void computeWhole(const Term& term);
    void computeReal(const Term& term);

    Assembler& code_;
    StubFrame frame_;
    StubFrame needed_;
    Assembler::Label doubt_;
    std::map<const void*, int> numbers_;
    std::map<std::vector<std::int64_t>, int> shapes_; // equal terms have one number
    std::map<int, int> uses_;
    Kept kept_;
};

} // namespace rankdbg::patching
