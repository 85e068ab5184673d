#include "agent/evaluation/evaluator.hpp"

#include "agent/evaluation/fortran_frame.hpp"
#include "agent/evaluation/gdb_expression.hpp"
#include "agent/evaluation/gdb_frame.hpp"
#include "agent/evaluation/rank_memory.hpp"
#include "base/text.hpp"
#include "syntax/analysis.hpp"
#include "values/c_numbers.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool mayChangeProgram(const Result<syntax::Expression>& tree, bool calls) {
    return !tree || syntax::assigns(*tree) || (calls && syntax::anyNode(*tree, [](const auto& part) {
                                                   return part.node == syntax::Node::Apply;
                                               }));
}

void refuseAssignment(std::string_view text, const Evaluation& how) {
    if (!how.assigns && syntax::assignsIn(text, syntax::Language::C)) {
        symbols::invalid(syntax::assignmentRefused);
    }
}

} // namespace

Evaluation Evaluation::in(const Stack& stack, int level, mi::ThreadId thread) {
    return {{thread, stack.gdbFrame(level)},
            stack.pointAt(level),
            isInnermost(stack.points(), stack.gdbFrame(level))};
}

Evaluation Evaluation::in(const Selection& frame) {
    auto how = in(*frame.stack, frame.level, frame.context.thread);
    how.stack = frame.stack;
    return how;
}

Evaluator::Evaluator(Services services, const RankFacts& facts)
    : services_(std::move(services)), variables_(std::make_unique<UserVariables>(facts)) {}

Evaluator::~Evaluator() = default;

const RankFacts& Evaluator::facts() const {
    return variables_->facts();
}

Evaluation Evaluator::inLanguageOf(std::string_view expression, Evaluation how) const {
    const auto start = expression.substr(std::min(expression.find_first_not_of("(*& "), expression.size()));
    const auto end = start.find("::");
    const auto scope = start.substr(0, end);
    if (end == std::string_view::npos) {
        return how;
    }
    if (scope.empty() || (scope.starts_with('\'') && scope.find('\'', 1) == scope.size() - 1)) {
        how.fortran = false;
    } else if (!isFortran(how) && std::ranges::all_of(scope, isNameChar) &&
               symbols::Modules(services_.program).ownsGlobals(std::string(scope))) {
        how.fortran = true;
    }
    return how;
}

bool Evaluator::isFortran(const Evaluation& how) const {
    return how.fortran ? *how.fortran
                       : services_.program.isFortranAt(how.at.address - (how.innermost ? 0 : 1));
}

std::shared_ptr<GdbFrame> Evaluator::frameFor(const Evaluation& how) {
    const auto make = [&] {
        const GdbFrame::Process process{services_.gdb, services_.libraries, services_.threads};
        return std::make_shared<GdbFrame>(process, how.context, how.at, how.innermost);
    };
    if (!how.stack) {
        return make();
    }
    if (framesOf_.lock() != how.stack) {
        framesOf_ = how.stack;
        frames_.clear();
        changesAtStop_ = changes_;
    }
    auto& frame = frames_[how.context.frame];
    if (!frame) {
        frame = make();
        if (how.context.frame == 0 && changes_ == changesAtStop_) {
            frame->knowRegisters(how.stack->registers);
        }
    }
    return frame;
}

void Evaluator::noteChange(bool changed) {
    if (changed) {
        ++changes_;
        frames_.clear();
    }
}

// A macro can hide an assignment, or stand for another variable than the one of its name.
std::string Evaluator::withoutMacros(const std::string& expression, const Evaluation& how) const {
    if (!services_.program.hasMacrosAt(how.at.address - (how.innermost ? 0 : 1))) {
        return expression;
    }
    return waitFor(services_.gdb.expressions.expandMacros(how.context, expression)).value_or(expression);
}

void Evaluator::withFrames(const Evaluation& how, const std::function<void(Frames&)>& work) {
    const auto current = [this, stack = how.stack] { return services_.isCurrent(stack.get()); };
    const RankMemory::Source source{services_.loop, services_.gdb, how.context.thread, facts().pid,
                                    services_.core()};
    const auto memory = std::make_shared<RankMemory>(source, [&] { return !how.stack || current(); });
    BorrowedValues borrowed;
    for (const auto& one : how.borrowed) {
        if (one.ranks.contains(facts().rank)) {
            borrowed.emplace(one.position, one.packed);
        }
    }
    CFrame inGdb(services_.gdb, how.context, *variables_, std::move(borrowed));
    const auto frame = frameFor(how);
    std::optional<FortranFrame> fortran;
    if (isFortran(how)) {
        fortran.emplace(symbols::Activation(services_.program, *memory, *frame), memory, inGdb, *variables_,
                        how.calls);
        fortran->evaluation().allowAssignments(how.assigns);
    } else if (!how.fortran && agent::isFortran(how.at.place) && how.at.place.line) {
        // GDB's own Fortran gives wrong values.
        symbols::unavailable(
            fmt::format("The debug information of {} cannot be read. Its program or library may have "
                        "been replaced since the job started.",
                        how.at.place.file.value_or("")));
    }
    Frames frames{inGdb, fortran ? &*fortran : nullptr, memory, services_.program,
                  [&](std::string_view text) {
                      const auto meant = withoutMacros(std::string(text), how);
                      refuseAssignment(meant, how);
                      noteChange(mayChangeProgram(syntax::parseC(meant), how.calls));
                      return inGdb.substituted(text);
                  }};
    const auto done = symbols::attempt([&] { work(frames); });
    inGdb.noteAssignments();
    writes_ += memory->written() ? 1 : 0;
    noteChange(memory->written() || (fortran && fortran->hasCalled()));
    memory->keepWhile([this, current, stopped = how.stack != nullptr, seen = changes_] {
        return stopped && current() && changes_ == seen;
    });
    if (!done) {
        symbols::raise(done.error());
    }
}

Result<ValueText> Evaluator::fortranValue(Frames& frames, const std::string& expression,
                                          const Evaluation& how) {
    auto& evaluation = frames.fortran->evaluation();
    const auto tree = evaluation.parse(expression);
    if (frames.fortran->isInGdb(tree)) {
        return cValue(frames, expression, how); // a register, or a structure of C
    }
    const auto value = evaluation.valueOrNothing(tree);
    if (!value) {
        return ValueText{"void"};
    }
    auto answer = frames.fortran->answer([&] { return *value; }, how.format);
    if (how.history && answer) {
        variables_->keep(std::to_string(*how.history), *value);
    }
    return answer;
}

Result<ValueText> Evaluator::cValue(Frames& frames, const std::string& expression, const Evaluation& how) {
    const auto meant = withoutMacros(expression, how);
    refuseAssignment(meant, how);
    const auto number = std::to_string(how.history.value_or(0));
    const auto tree = syntax::parseC(meant);
    if (!how.format && tree) {
        const auto frame = frameFor(how);
        values::Objects objects(symbols::Activation(services_.program, *frames.memory, *frame),
                                frames.memory);
        if (const auto plain = values::plainNumber(objects, *tree)) {
            if (how.history) {
                variables_->keep(number, *plain);
            }
            return ValueText{values::plainNumberText(plain->element, plain->bytes().data())};
        }
    }
    noteChange(mayChangeProgram(tree, how.calls));
    const GdbEvaluation inGdb{how.format, how.calls, how.history ? variables_->nameInGdb(number) : "",
                              meant != expression && mayChangeProgram(tree, true)};
    auto answer = waitFor(evaluateInGdb(services_.gdb, how.context, frames.c.substituted(expression), inGdb));
    if (how.history && answer && answer->value != "void") {
        variables_->keepInGdb(number);
    }
    return answer;
}

Task<Result<ValueText>> Evaluator::value(std::string expression, Evaluation how) {
    const std::function<Result<ValueText>(Frames&)> work = [&](Frames& frames) {
        return frames.fortran != nullptr ? fortranValue(frames, expression, how)
                                         : cValue(frames, expression, how);
    };
    const auto answer = co_await inFrame(how, work);
    co_return answer ? *answer : fail(answer.error());
}

Task<Result<bool>> Evaluator::truth(std::string expression, Evaluation how) {
    const GdbEvaluation inGdb{.calls = how.calls};
    const bool checked = !how.stack; // a breakpoint's condition was, when it was set
    return inFrame<bool>(std::move(how), [inGdb, checked,
                                          expression = std::move(expression)](Frames& frames) {
        if (frames.fortran == nullptr) {
            return obtain(truthInGdb(frames.c.gdb(), frames.c.context(), frames.forGdb(expression), inGdb));
        }
        auto& evaluation = frames.fortran->evaluation();
        const auto tree = evaluation.parse(expression);
        if (!checked) {
            evaluation.checkNames(tree);
        }
        return evaluation.holds(tree);
    });
}

template <class T>
Task<Result<T>> Evaluator::compiled(T (*compile)(const filters::Site&, std::string_view),
                                    std::string expression, Evaluation how) {
    // The user's own variables are left out: their types can change while a rank's log is still to be read.
    const auto fact = [this](const std::string& name) {
        const auto kept = UserVariables::isFact(name) ? variables_->find(name) : std::nullopt;
        return kept ? std::optional(std::get<values::Value>(*kept)) : std::nullopt;
    };
    return inFrame<T>(how, [=, this](Frames& frames) {
        const auto frame = frameFor(how);
        const filters::Site site{frames.program, *frames.memory, frame->position(),
                                 how.reached ? frame.get() : nullptr, fact};
        return compile(site, frames.fortran != nullptr ? expression : withoutMacros(expression, how));
    });
}

Task<Result<filters::Term>> Evaluator::compileCondition(std::string expression, Evaluation how) {
    return compiled(filters::compileCondition, std::move(expression), std::move(how));
}

Task<Result<filters::Logged>> Evaluator::compileLogged(std::string expression, Evaluation how) {
    return compiled(filters::compileLogged, std::move(expression), std::move(how));
}

Task<Result<>> Evaluator::check(std::string expression, mi::ThreadId thread, mi::CodePoint at) {
    const Evaluation how{{thread}, at};
    const std::function<bool(Frames&)> work = [&](Frames& frames) {
        if (!syntax::borrowingsIn(expression).empty()) {
            symbols::invalid(
                "A condition or trace cannot use @RANK(EXPR), since the other rank may be running.");
        }
        if (frames.fortran == nullptr) {
            refuseAssignment(expression, how);
            obtain(checkInGdb(services_.gdb, thread, at.address, withFacts(expression, facts())));
        } else {
            frames.fortran->evaluation().checkNames(frames.fortran->evaluation().parse(expression));
        }
        return true;
    };
    co_return (co_await inFrame(how, work)).map([](bool) {});
}

} // namespace rankdbg::agent
