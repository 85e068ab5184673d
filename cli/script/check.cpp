#include "cli/script/script.hpp"

#include "base/text.hpp"
#include "cli/report/files.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::script {
namespace {

using Words = std::vector<std::string>;

Result<> checkBrackets(std::string_view text) {
    constexpr std::string_view brackets = "()[]{}";
    std::string open;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const auto which = brackets.find(c);
        if (quote != 0) {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (text.substr(at).starts_with("\u201C") || text.substr(at).starts_with("\u2018")) {
            return fail("These are typographic quotes. Write \" or '.");
        } else if (which != std::string_view::npos && which % 2 == 0) {
            open += c;
        } else if (which != std::string_view::npos) {
            if (!open.ends_with(brackets[which - 1])) {
                return fail(fmt::format("The {} closes no {}.", c, brackets[which - 1]));
            }
            open.pop_back();
        }
    }
    // In Fortran a backslash may end a string, so an open quote proves nothing.
    return open.empty() || quote != 0 ? Result<>() : fail(fmt::format("The {} is not closed.", open.back()));
}

class Checker {
public:
    Checker(const Script& script, const session::Options& options) : options_(options) {
        forEach(script, [this](const Statement& statement) {
            const auto request = parseCommand(statement.text);
            const auto* group = request ? std::get_if<command::NameGroup>(&request->command) : nullptr;
            if (group != nullptr && group->group) {
                names_.push_back(*group->group);
            }
        });
    }

    [[nodiscard]] Result<> check(const Statement& statement) const {
        if (statement.kind == Kind::Snapshot && !statement.argument.empty()) {
            return report::reportFile(statement.argument).map([](const auto&) {});
        }
        if (statement.kind == Kind::While || statement.kind == Kind::If) {
            return checkBrackets(statement.argument);
        }
        return statement.kind == Kind::Command
                   ? parseCommand(statement.text).and_then([&](const Request& request) {
                         return checkRanks(request.ranks).and_then([&] {
                             return checkCommand(request, statement.text);
                         });
                     })
                   : Result<>();
    }

private:
    [[nodiscard]] Result<> checkCommand(const Request& request, std::string_view text) const {
        if (const auto* focus = std::get_if<command::Focus>(&request.command)) {
            return checkRanks(focus->set);
        }
        if (const auto* group = std::get_if<command::NameGroup>(&request.command)) {
            return group->condition ? checkBrackets(*group->condition) : checkRanks(group->set);
        }
        auto found = findCommand(text);
        found = request.ranks ? findCommand(splitRankSet(found->arguments).second) : found;
        const auto argument = found->spec->argument;
        return argument == Argument::Expression || argument == Argument::Location
                   ? checkBrackets(found->arguments)
                   : Result<>();
    }

    [[nodiscard]] Result<> checkRanks(const std::optional<std::string>& set) const {
        if (!set || std::ranges::find(names_, *set) != names_.end()) {
            return {};
        }
        if (!set->empty() && !isDigit(set->front()) && std::ranges::all_of(*set, isNameChar)) {
            return fail(fmt::format("\"{}\" is not a rank set, and the script makes no such group.{}", *set,
                                    suggest(*set, names_)));
        }
        // A launch line or a batch script may start fewer or more than -n asks the scheduler for.
        const bool ownCount =
            std::ranges::any_of(options_.command, [](const auto& word) { return word.starts_with("-n"); });
        const bool known = options_.ranks || (options_.tasks && !options_.script && !ownCount);
        const auto all = options_.ranks.value_or(RankSet::firstN(options_.tasks.value_or(0)));
        return RankSet::parse(*set).and_then([&](const RankSet& ranks) {
            return !known || (ranks - all).empty()
                       ? Result<>()
                       : fail(fmt::format("No such {}: this run debugs {}.", (ranks - all).describe(),
                                          all.describe()));
        });
    }

    const session::Options& options_;
    Words names_ = {"all"};
};

} // namespace

Result<Script> load(const Arguments& arguments) {
    constexpr std::size_t mostErrors = 20;
    Reader reader;
    for (const auto& source : arguments.script) {
        source.isFile ? reader.feedFile(source.text) : reader.feedText(source.text);
    }
    Words errors;
    auto script = reader.take(errors);
    const Checker checker(script, arguments.session);
    // As in GDB, a bad -ex fails in its turn. That is too dear only behind a queue.
    const bool everything = arguments.checkOnly || arguments.session.scheduler;
    forEach(script, [&](const Statement& statement) {
        if (const auto checked = statement.origin || everything ? checker.check(statement) : Result<>();
            !checked) {
            errors.push_back(fmt::format("{}: {}",
                                         statement.origin.value_or("-ex " + shellQuote(statement.text)),
                                         checked.error().message));
        }
    });
    if (errors.size() > mostErrors) {
        errors[mostErrors] =
            fmt::format("And {} more. Is this a script for rankdbg?", errors.size() - mostErrors);
        errors.resize(mostErrors + 1);
    }
    return errors.empty() ? Result<Script>(std::move(script)) : fail(join(errors, "\n"));
}

} // namespace rankdbg::cli::script
