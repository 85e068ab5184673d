// Stand-ins for a stopped process, for tests of the evaluator that need none.
#pragma once

#include "values/evaluation.hpp"
#include "values/text/printer.hpp"

#include <algorithm>

namespace rankdbg::test {

// Every byte is the same, and nothing can be written.
class FakeMemory : public symbols::Memory {
public:
    std::size_t bytesRead = 0;
    char filling = 0;

    void read(symbols::Address /*address*/, std::span<char> to) override {
        bytesRead += to.size();
        std::ranges::fill(to, filling);
    }
    void write(symbols::Address /*address*/, std::string_view /*bytes*/) override {
        symbols::unavailable("It is a fake.");
    }
};

// Every $variable is 0. With a file, the frame stands at `pc` in it.
class FakeFrame : private symbols::Frame, private values::Debugger {
public:
    explicit FakeFrame(const std::string& file = "", symbols::Address pc = 0)
        : position_{pc + loadedAt}, program_([file] {
              return std::vector<Mapping>(file.empty() ? 0 : 1, {loadedAt, 2 * loadedAt, 0, file});
          }) {}

    values::Objects objects() { return {symbols::Activation(program_, *memory, *this), memory}; }

    // The value, or the error.
    std::string print(std::string_view expression) {
        auto inFrame = objects();
        values::Evaluation evaluation(inFrame, *this);
        const auto text = symbols::attempt(
            [&] { return values::Printer(inFrame).print(evaluation.value(evaluation.parse(expression))); });
        return text ? *text : "error: " + text.error().message;
    }

    const std::shared_ptr<FakeMemory> memory = std::make_shared<FakeMemory>();

private:
    static constexpr symbols::Address loadedAt = symbols::Address{1} << 40U;

    [[nodiscard]] const Position& position() const override { return position_; }
    std::string readRegister(unsigned /*number*/) override { return "\1\1\1\1\1\1"; }
    void writeRegister(unsigned /*number*/, std::string_view /*bytes*/) override {
        symbols::unavailable("It is a fake.");
    }
    Frame* caller() override { return nullptr; }
    std::vector<Frame*> otherThreads() override { return {}; }
    symbols::Address threadLocal(const std::string& /*symbol*/) override { return loadedAt; }

    values::Value variable(const std::string& /*name*/) override { return values::Value::integer(0); }
    void setVariable(const std::string& /*name*/, const values::Value& /*value*/) override {}
    values::Value borrowed(std::size_t /*position*/) override { symbols::unavailable("It is a fake."); }
    std::optional<values::Value> run(const values::ProgramCall& /*call*/) override {
        symbols::unavailable("It is a fake.");
    }

    Position position_;
    symbols::Program program_;
};

} // namespace rankdbg::test
