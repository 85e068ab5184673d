#include "syntax/commands/command_arguments.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::arguments {
namespace {

bool takeAmpersand(std::string_view& text) {
    const bool found = text.ends_with('&');
    if (found) {
        text = trim(text.substr(0, text.size() - 1));
    }
    return found;
}

std::optional<int> count(std::string_view text, int least) {
    const auto number = text.empty() ? 1 : parseInt(text);
    return number && *number >= least ? number : std::nullopt;
}

// Reads "1 3", "1,3" and "1-3".
template <class Number>
Result<std::vector<Number>> numbers(std::string_view text) {
    constexpr int most = 10000;
    std::vector<Number> found;
    for (auto part : split(text, ',')) {
        // An empty part is an error too, or `delete ,` would delete every breakpoint.
        do {
            const auto [word, rest] = splitWord(part);
            const auto set = RankSet::parse(word);
            if (!set || set->empty() || set->size() > most) {
                return fail(
                    fmt::format("\"{}\" is not a number or a range of numbers.", word.empty() ? text : word));
            }
            for (const Rank number : set->list()) {
                found.push_back(Number{number.value});
            }
            part = rest;
        } while (!part.empty());
    }
    return found;
}

Result<StopMode> mode(std::string_view word) {
    if (const auto found = enumNamed<StopMode>(word)) {
        return *found;
    }
    return fail(fmt::format(R"("{}" is not a stop mode. Write "all" or "single".)", word));
}

// Takes "--stop MODE" or "--stop=MODE" out of the text, wherever it stands.
Result<std::optional<StopMode>> takeStopOption(std::string& text) {
    constexpr std::string_view option = " --stop";
    text = ' ' + text + ' ';
    for (auto at = text.find(option); at != std::string::npos; at = text.find(option, at + 1)) {
        const auto after = at + option.size();
        if (text[after] != ' ' && text[after] != '=' && text[after] != '\t') {
            continue;
        }
        const auto [word, rest] = splitWord(std::string_view(text).substr(after + 1));
        const auto found = mode(word);
        if (!found) {
            return fail(found.error());
        }
        text = text.substr(0, at) + ' ' + std::string(rest);
        return *found;
    }
    return std::nullopt;
}

} // namespace

Result<Command> focus(std::string_view text) {
    return command::Focus{unlessEmpty(text)};
}

Result<Command> group(std::string_view text) {
    const auto [name, set] = splitWord(text);
    if (name.empty() != set.empty()) {
        return usage();
    }
    if (const auto word = splitWord(set).first; word == "if" || word.starts_with("if(")) {
        const auto condition = unlessEmpty(trim(set.substr(2)));
        return condition ? Result<Command>(command::NameGroup{unlessEmpty(name), {}, condition}) : usage();
    }
    return command::NameGroup{unlessEmpty(name), unlessEmpty(set)};
}

Result<Command> breakpoint(std::string_view text, bool temporary) {
    std::string rest(text);
    const auto stop = takeStopOption(rest);
    if (!stop) {
        return fail(stop.error());
    }
    command::Break command{.stop = *stop, .temporary = temporary};
    std::vector<std::string> location;
    for (auto remaining = trim(rest); !remaining.empty();) {
        const auto [word, after] = splitWord(remaining);
        if (word == "if" || word.starts_with("if(")) {
            command.condition = unlessEmpty(trim(remaining.substr(2)));
            if (!command.condition) {
                return usage();
            }
            break;
        }
        if (word == "--disabled") {
            command.enabled = false;
            remaining = after;
            continue;
        }
        if (word.starts_with("--")) {
            return fail(fmt::format("A breakpoint has no option {}.{}", word,
                                    suggest(word, {"--stop", "--disabled"})));
        }
        location.emplace_back(word);
        remaining = after;
    }
    command.location = unlessEmpty(join(location, " "));
    return command;
}

Result<Command> remove(std::string_view text) {
    return numbers<BreakpointId>(text).map(
        [](auto ids) -> Command { return command::Delete{std::move(ids)}; });
}

Result<Command> enable(std::string_view text, bool enabled) {
    return numbers<BreakpointId>(text).map([&](auto ids) -> Command {
        return command::Enable{std::move(ids), enabled};
    });
}

Result<Command> ignore(std::string_view text) {
    const auto [first, second] = splitWord(text);
    const auto number = parseInt(first);
    const auto times = parseInt(second);
    if (!number || !times || *times < 0) {
        return usage();
    }
    return command::Ignore{BreakpointId{*number}, *times};
}

Result<Command> stopMode(std::string_view text) {
    if (text.empty()) {
        return command::SetStopMode{};
    }
    return mode(text).map([](StopMode stop) -> Command { return command::SetStopMode{stop}; });
}

Result<Command> resume(std::string_view text, Motion motion) {
    command::Resume command{.motion = motion, .background = takeAmpersand(text)};
    if (motion == Motion::Until || motion == Motion::Advance) {
        command.location = unlessEmpty(text);
        if (motion == Motion::Advance && text.empty()) {
            return usage();
        }
    } else if (const auto times = count(text, 1);
               times && motion != Motion::Continue && motion != Motion::Finish) {
        command.count = *times;
    } else if (!text.empty()) {
        return usage();
    }
    return command;
}

Result<Command> interrupt(std::string_view text) {
    const bool background = takeAmpersand(text);
    return none(text, command::Interrupt{background});
}

Result<Command> where(std::string_view text) {
    command::Where command;
    while (!text.empty()) {
        const auto [word, rest] = splitWord(text);
        if (word == "--mpi") {
            command.full = true;
        } else if (word == "-full" || std::string_view("full").starts_with(word)) {
            command.locals = true;
        } else if (!command.count && parseInt(word).value_or(0) != 0) {
            command.count = parseInt(word);
        } else {
            return usage();
        }
        text = rest;
    }
    return command;
}

Result<Command> moveFrame(std::string_view text, int direction) {
    if (const auto frames = count(text, 0)) {
        return command::SelectFrame{.up = *frames * direction};
    }
    return usage();
}

Result<Command> frame(std::string_view text) {
    const auto level = count(text, 0);
    if (!level) {
        return usage();
    }
    return command::SelectFrame{.level = text.empty() ? std::nullopt : level};
}

Result<Command> list(std::string_view text) {
    return command::List{unlessEmpty(text)};
}

Result<Command> print(std::string_view text) {
    command::Print command;
    if (text.starts_with('/')) {
        const auto [format, rest] = splitWord(text.substr(1));
        command.format = format;
        text = rest;
    }
    command.expression = text;
    if (text.empty()) {
        return usage();
    }
    return command;
}

Result<Command> assertion(std::string_view text) {
    if (text.empty()) {
        return usage();
    }
    return command::Assert{std::string(text)};
}

Result<Command> display(std::string_view text) {
    if (text.empty()) {
        return command::Display{};
    }
    const bool calls = splitWord(text).first == "--calls";
    return print(calls ? splitWord(text).second : text).map([calls](const Command& parsed) -> Command {
        const auto& value = std::get<command::Print>(parsed);
        return command::Display{value.expression, value.format, calls};
    });
}

Result<Command> undisplay(std::string_view text) {
    return numbers<WatchId>(text).map([](auto ids) -> Command { return command::Undisplay{std::move(ids)}; });
}

Result<Command> surroundings(std::string_view text, bool limits) {
    return command::Environment{limits, unlessEmpty(text)};
}

Result<Command> input(std::string_view text) {
    return text == "--end" ? command::Input{.end = true} : command::Input{std::string(text)};
}

Result<Command> help(std::string_view text) {
    return command::Help{unlessEmpty(text)};
}

Result<Command> none(std::string_view text, Command command) {
    if (!text.empty()) {
        return usage();
    }
    return command;
}

} // namespace rankdbg::arguments
