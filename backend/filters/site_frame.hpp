#pragma once

#include "filters/site.hpp"

namespace rankdbg::filters {

// A frame that has only its place. It notes any attempt to read more.
class SiteFrame final : public symbols::Frame, public symbols::Memory {
public:
    explicit SiteFrame(const Site& site) : site_(site) {}

    [[nodiscard]] const Position& position() const override { return site_.position; }
    std::string readRegister(unsigned /*number*/) override { lack(); }
    void writeRegister(unsigned /*number*/, std::string_view /*bytes*/) override { lack(); }
    std::vector<Frame*> otherThreads() override { lack(); }
    symbols::Address threadLocal(const std::string& /*symbol*/) override { lack(); }
    void read(symbols::Address /*address*/, std::span<char> /*to*/) override { lack(); }
    void write(symbols::Address /*address*/, std::string_view /*bytes*/) override { lack(); }
    Frame* caller() override {
        touched = true;
        refuse(inOtherFrame);
    }

    // The base of the frame that has this variable, if that is the host of this OpenMP region.
    Term baseOfHost(const symbols::Activation& region, const symbols::Die& variable) const;

    bool touched = false;

private:
    static constexpr const char* inOtherFrame =
        "It uses something that lies in the frame of another procedure.";

    [[noreturn]] void lack() {
        touched = true;
        symbols::optimisedOut();
    }

    const Site& site_;
};

} // namespace rankdbg::filters
