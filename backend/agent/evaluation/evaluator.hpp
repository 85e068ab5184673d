// Evaluates users' expressions on one rank, in the language of the frame's compile unit.
#pragma once

#include "agent/control/threads.hpp"
#include "agent/evaluation/fiber.hpp"
#include "agent/stack/rank_stacks.hpp"
#include "filters/site.hpp"
#include "io/core_file.hpp"
#include "wire/contact.hpp"
#include "wire/queries.hpp"

namespace rankdbg::agent {

class CFrame;
class FortranFrame;
class GdbFrame;
class UserVariables;
struct RankFacts;

struct Evaluation {
    mi::Context context;
    mi::CodePoint at;
    bool innermost = true;              // otherwise the address is where a call returns to
    std::shared_ptr<const Stack> stack; // of a stopped rank; null while a breakpoint's hit is classified
    bool calls = false;                 // may it call the program's functions?
    bool assigns = false;               // may it assign, or use ++ and --?
    std::optional<char> format;
    std::optional<int> history; // the N of the $N that keeps the value
    std::vector<wire::query::Borrowed> borrowed;
    bool reached = true;         // the thread stands at that point
    std::optional<bool> fortran; // in place of the frame's own language

    static Evaluation in(const Stack& stack, int level, mi::ThreadId thread);
    static Evaluation in(const Selection& frame);
};

// One frame during one evaluation. `fortran` is null unless that is its language.
struct Frames {
    CFrame& c;
    FortranFrame* fortran;
    std::shared_ptr<symbols::Memory> memory;
    symbols::Program& program;
    // The expression as GDB can read it.
    std::function<std::string(std::string_view)> forGdb;
};

class Evaluator {
public:
    struct Services {
        io::Loop& loop;
        mi::Gdb& gdb;
        Libraries& libraries;
        Threads& threads;
        symbols::Program& program;
        std::function<const io::CoreContents*()> core;
        // Whether the rank is still at the stop that this stack is of.
        std::function<bool(const Stack*)> isCurrent;
    };

    Evaluator(Services services, const RankFacts& facts);
    ~Evaluator();

    // Runs the work on a fiber. A Problem becomes the error.
    template <class T>
    Task<Result<T>> inFrame(Evaluation how, std::function<T(Frames&)> work) {
        return onFiber<T>([this, how = std::move(how), work = std::move(work)] {
            T result{};
            withFrames(how, [&](Frames& frames) { result = work(frames); });
            return result;
        });
    }

    Task<Result<ValueText>> value(std::string expression, Evaluation how);
    // Of a logical array, whether every element holds.
    Task<Result<bool>> truth(std::string expression, Evaluation how);
    // Whether the expression makes sense at a place that the rank has not reached.
    Task<Result<>> check(std::string expression, mi::ThreadId thread, mi::CodePoint at);
    // For a stub at such a place.
    Task<Result<filters::Term>> compileCondition(std::string expression, Evaluation how);
    Task<Result<filters::Logged>> compileLogged(std::string expression, Evaluation how);

    // `module::name` is Fortran in any frame, as is a COMMON block's `procedure::name`. `::name` and
    // `'file.c'::name` are C.
    [[nodiscard]] Evaluation inLanguageOf(std::string_view expression, Evaluation how) const;
    [[nodiscard]] bool isFortran(const Evaluation& how) const;
    [[nodiscard]] const RankFacts& facts() const;
    // How often an expression has written to the program's memory behind GDB's back.
    [[nodiscard]] int writes() const { return writes_; }

private:
    void noteChange(bool changed);
    [[nodiscard]] std::string withoutMacros(const std::string& expression, const Evaluation& how) const;
    void withFrames(const Evaluation& how, const std::function<void(Frames&)>& work);
    template <class T>
    Task<Result<T>> compiled(T (*compile)(const filters::Site&, std::string_view), std::string expression,
                             Evaluation how);
    std::shared_ptr<GdbFrame> frameFor(const Evaluation& how);
    Result<ValueText> fortranValue(Frames& frames, const std::string& expression, const Evaluation& how);
    Result<ValueText> cValue(Frames& frames, const std::string& expression, const Evaluation& how);

    Services services_;
    std::unique_ptr<UserVariables> variables_;
    // The registers of one stop's frames are asked of GDB once.
    std::weak_ptr<const Stack> framesOf_;
    std::map<int, std::shared_ptr<GdbFrame>> frames_;
    int writes_ = 0;
    int changes_ = 0; // calls too
    int changesAtStop_ = 0;
};

} // namespace rankdbg::agent
