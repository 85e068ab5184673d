// What the compilers of both languages work with.
#pragma once

#include "filters/objects.hpp"
#include "filters/site.hpp"
#include "syntax/expression.hpp"

namespace rankdbg::filters {

// A frame that has only its place. It notes any attempt to read more.
class SiteFrame final : public symbols::Frame, public symbols::Memory {
public:
    explicit SiteFrame(Position position) : position_(std::move(position)) {}

    [[nodiscard]] const Position& position() const override { return position_; }
    std::string readRegister(unsigned /*number*/) override { lack(); }
    void writeRegister(unsigned /*number*/, std::string_view /*bytes*/) override { lack(); }
    std::vector<Frame*> otherThreads() override { lack(); }
    symbols::Address threadLocal(const std::string& /*symbol*/) override { lack(); }
    void read(symbols::Address /*address*/, std::span<char> /*to*/) override { lack(); }
    void write(symbols::Address /*address*/, std::string_view /*bytes*/) override { lack(); }
    Frame* caller() override {
        touched = true;
        refuse("It uses something that lies in the frame of another procedure, such as the host's.");
    }

    bool touched = false;

private:
    [[noreturn]] void lack() {
        touched = true;
        symbols::optimisedOut();
    }

    Position position_;
};

Number compileFortran(const Site& site, std::string_view text);
// `type` is that of a lone variable, element or member.
Number compileC(const Site& site, std::string_view text, symbols::Type& type);

// Compiling recurses, and a stub should stay small.
void requireShort(const syntax::Expression& tree);
[[noreturn]] void refusePart(std::string_view text, const syntax::Expression& node);
// Gives the name of the variable to a failure for want of its location.
Object namedObject(const std::string& name, const std::function<Object()>& find);

} // namespace rankdbg::filters
