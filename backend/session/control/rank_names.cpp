#include "session/control/rank_names.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

bool isName(std::string_view text) {
    return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, isNameChar);
}

} // namespace

Result<RankSet> RankNames::resolve(std::string_view text) const {
    const std::string name(trim(text));
    if (name == "all") {
        return table_.all();
    }
    if (groups_.contains(name)) {
        return groups_.at(name);
    }
    if (isName(name) || name.empty() || name == "[]") {
        return fail(ErrorKind::NotFound,
                    fmt::format("\"{}\" is not a rank set or a group.{} Write ranks such as 0-3,7, or `all`.",
                                name, suggest(name, names())));
    }
    auto ranks = RankSet::parse(name);
    if (const auto unknown = ranks ? *ranks - table_.all() : RankSet(); !unknown.empty()) {
        const bool subset = table_.all().size() < table_.worldSize();
        return fail(ErrorKind::NotFound,
                    fmt::format("No such {}: {} {}.", unknown.describe(),
                                subset ? "--ranks, or the cores given, left only" : "the job has",
                                table_.all().describe()));
    }
    return ranks;
}

Result<> RankNames::define(const std::string& name, RankSet ranks) {
    if (!isName(name) || name == "all") {
        return fail(
            ErrorKind::Invalid,
            fmt::format("\"{}\" cannot name a group. Use letters, digits and _, starting with a letter, "
                        "and not `all`.",
                        name));
    }
    groups_[name] = std::move(ranks);
    return {};
}

std::vector<std::string> RankNames::names() const {
    std::vector<std::string> names = {"all"};
    for (const auto& [name, ranks] : groups_) {
        names.push_back(name);
    }
    return names;
}

} // namespace rankdbg::session
