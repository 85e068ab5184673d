#include "agent/evaluation/user_variables.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using values::Value;

constexpr std::int64_t mostBytesCopied = 65536;
constexpr std::size_t longestHistory = 1000;

bool isHistory(const std::string& name) {
    return name.empty() || name[0] == '$' || isDigit(name[0]);
}

// What is too large to copy stays a view of the program's memory, which fails once the program has changed.
Value lasting(const Value& value) {
    if (value.absence != values::Absence::None) {
        return value;
    }
    const auto copied = symbols::attempt([&] {
        return value.count() * value.element.size <= mostBytesCopied ? std::optional(value.copy())
                                                                     : std::nullopt;
    });
    if (copied && *copied) {
        return **copied;
    }
    auto view = value;
    view.variable = false;
    if (view.producer || view.scattered) { // these lean on the evaluation that made them
        view.scattered = nullptr;
        view.producer = [](std::int64_t, std::int64_t, char*) {
            symbols::unavailable(fmt::format(
                "It was computed, and too large to be kept: the limit is {} KiB.", mostBytesCopied >> 10));
        };
    }
    return view;
}

} // namespace

bool UserVariables::isFact(const std::string& name) {
    return name == "rank" || name == "size" || name == "host";
}

std::optional<UserVariables::Kept> UserVariables::find(const std::string& name) const {
    if (isFact(name)) {
        return name == "host" ? Value::text(facts_.host)
                              : Value::integer(name == "rank" ? facts_.rank.value : facts_.size);
    }
    if (!isHistory(name)) {
        const auto found = named_.find(name);
        return found == named_.end() ? std::nullopt : std::optional(found->second);
    }
    // $ and $0 are the last value, $$ the one before it, and $$N the Nth before it.
    const bool relative = name.empty() || name == "0" || name[0] == '$';
    const auto back = !name.starts_with('$') ? 0 : name == "$" ? 1 : parseInt(name.substr(1)).value_or(-1);
    if (relative && back >= 0 && back < std::ssize(history_)) {
        return std::next(history_.rbegin(), back)->second;
    }
    const auto found = history_.find(relative ? -1 : parseInt(name).value_or(-1));
    if (found == history_.end()) {
        symbols::unavailable(
            fmt::format("This rank has no ${}. A rank keeps the last {} values that it has printed.", name,
                        longestHistory));
    }
    return found->second;
}

void UserVariables::requireSettable(const std::string& name) {
    if (isFact(name) || isHistory(name)) {
        symbols::invalid(
            fmt::format("${} cannot be changed. Choose a name of your own, as in `set $mine = 1`.", name));
    }
}

void UserVariables::store(const std::string& name, Kept kept) {
    if (const auto number = parseInt(name)) {
        history_.insert_or_assign(*number, std::move(kept));
        if (history_.size() > longestHistory) {
            history_.erase(history_.begin());
        }
    } else {
        named_.insert_or_assign(name, std::move(kept));
    }
}

void UserVariables::keep(const std::string& name, const Value& value) {
    store(name, lasting(value));
}

void UserVariables::keepInGdb(const std::string& name) {
    store(name, nameInGdb(name));
}

std::string UserVariables::nameInGdb(const std::string& name) const {
    return fmt::format("$rankdbg_{}_{}", facts_.rank.value, name);
}

} // namespace rankdbg::agent
