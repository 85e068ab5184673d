#include "agent/checks/traced_values.hpp"

#include "agent/evaluation/c_array.hpp"
#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fortran_frame.hpp"
#include "base/text.hpp"
#include "io/process_facts.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace rankdbg::agent {
namespace {

runs::Stretch stretchOf(const values::Element& element) {
    using values::Category;
    const auto size = element.is(Category::Complex) ? element.size / 2 : element.size;
    switch (element.category) {
    case Category::Integer:
        return {element.isUnsigned ? runs::Scalar::Unsigned : runs::Scalar::Signed, size};
    case Category::Real:
    case Category::Complex:
        return {element.kind == 10 ? runs::Scalar::Extended : runs::Scalar::Real, size};
    case Category::Logical:
        return {runs::Scalar::Logical, size};
    case Category::Character:
        return {};
    default:
        symbols::invalid("It is an address or a structure. Trace its numbers.");
    }
}

} // namespace

// The session tells the ranks, anew for each start of the program.
bool TracedValues::areFollowed() {
    if (!settings_) {
        const auto environment = io::environmentOf(evaluator_.facts().pid);
        settings_ = runs::Settings::from([&](const char* name) {
            return environment.contains(name) ? environment.at(name).c_str() : nullptr;
        });
    }
    return settings_->mode != runs::Settings::Mode::Off;
}

// Tracepoints that log one expression go by the order in which they were set.
runs::Key TracedValues::keyOf(BreakpointId id, std::int64_t hit, const std::string& expression) const {
    const auto earlier = std::ranges::count_if(
        breakpoints_.armedOfKind(evaluator_.facts().rank, BreakpointKind::Trace), [&](const auto& other) {
            return other.first < id && std::ranges::count(other.second.expressions, expression) > 0;
        });
    auto name = fmt::format("{}:{}", earlier, expression);
    std::erase(name, ' ');
    return {runs::hashOf(name), static_cast<std::uint64_t>(hit)};
}

runs::Verdict TracedValues::verdictOn(Frames& frames, const std::string& expression, const runs::Key& key) {
    const auto inC =
        frames.fortran == nullptr ? CArray::find(frames.c, frames.forGdb(expression)) : std::nullopt;
    const auto value = frames.fortran != nullptr ? frames.fortran->value(expression)
                       : inC                     ? inC->numbers(frames.c, frames.memory)
                             : scalarFromGdb(frames.c, frames.c.located(frames.forGdb(expression)));
    const std::array layout = {stretchOf(value.element)};
    auto bytes = value.bytes();
    runs::clearPadding(std::span(bytes).first(layout[0].scalar == runs::Scalar::Extended ? bytes.size() : 0),
                       layout);
    return course_.value().note(
        {.key = key, .act = runs::Act::Traced}, {bytes, layout}, [&](std::int64_t number) {
            const auto element = number / std::max<std::int64_t>(value.element.size / layout[0].size, 1);
            return inC               ? inC->subscriptsOf(element)
                   : value.isArray() ? fmt::format("({})", fmt::join(value.subscriptsOf(element), ","))
                                     : std::to_string(number + 1);
        });
}

void TracedValues::tellNews() {
    for (auto& news : course_ ? course_->takeNews() : std::vector<runs::Course::News>()) {
        findings_.noteLimit(std::move(news.text), news.error ? runs::failureKind : "");
    }
}

Task<std::optional<Stop>> TracedValues::note(BreakpointId id, std::int64_t hit, Evaluation at) {
    using Kind = runs::Verdict::Kind;
    const auto* spec = breakpoints_.spec(id);
    if (spec == nullptr || !areFollowed() || !settings_) {
        co_return std::nullopt;
    }
    const RankFacts& facts = evaluator_.facts();
    if (!course_) {
        course_.emplace(*settings_,
                        runs::Course::Who{facts.rank.value, facts.size, {runs::thisNode()}, true});
    }
    const bool saves = settings_->mode == runs::Settings::Mode::Save;
    std::string differences;
    std::string table;
    bool agrees = false;
    for (const auto& expression : std::vector(spec->expressions)) {
        const std::function<runs::Verdict(Frames&)> work = [&](Frames& frames) {
            return verdictOn(frames, expression, keyOf(id, hit, expression));
        };
        const auto verdict = co_await evaluator_.inFrame(at, work);
        if (verdict && verdict->kind == Kind::Differs) {
            differences += fmt::format("{}`{}` differs at hit {}. {}", differences.empty() ? "" : " ",
                                       expression, hit, verdict->text);
            for (const auto line : split(verdict->table, '\n')) { // a scalar is the element "1"
                const auto isScalar = line.starts_with("1\t");
                table += line.empty() ? "" : fmt::format("{}{}\n", expression, line.substr(isScalar ? 1 : 0));
            }
        } else if (verdict && verdict->kind != Kind::Unknown) {
            agrees = true;
        } else if ((!verdict || !saves) && unknown_.insert(expression).second) {
            findings_.noteLimit(fmt::format(
                "The traced `{}` is not {} at hit {}. {}", expression, saves ? "saved" : "compared", hit,
                verdict ? "The saved run has no such value." : verdict.error().message));
        }
    }
    tellNews();
    event::Finding finding{.kind = check::nameOfKind(check::Kind::Divergence),
                           .ranks = RankSet(facts.rank),
                           .text = differences,
                           .place = at.at.place,
                           .elements = elementPairsOf(facts.rank, table)};
    if (differences.empty() || findings_.isSuppressed(finding)) {
        agreed_ = agrees && differences.empty() ? at.at.place : agreed_;
        co_return std::nullopt;
    }
    if (agreed_) {
        finding.text += " The last traced values that agreed were{at}.";
        finding.related.push_back({"agreed", finding.ranks, *agreed_});
    }
    findings_.report(finding);
    co_return Stop{.reason = StopReason::Check, .cause = finding.kind};
}

} // namespace rankdbg::agent
