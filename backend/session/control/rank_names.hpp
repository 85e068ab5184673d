// The focus and the named groups: what a rank set that a user writes means.
#pragma once

#include "session/control/rank_table.hpp"

namespace rankdbg::session {

class RankNames {
public:
    explicit RankNames(const RankTable& table) : table_(table) {}

    [[nodiscard]] RankSet focus() const { return focus_ ? *focus_ & table_.all() : table_.all(); }
    void setFocus(RankSet ranks) { focus_ = std::move(ranks); }

    // Reads ranks, `all` or a group's name. Fails on ranks that are not debugged.
    [[nodiscard]] Result<RankSet> resolve(std::string_view text) const;
    Result<> define(const std::string& name, RankSet ranks);
    [[nodiscard]] const std::map<std::string, RankSet>& groups() const { return groups_; }
    [[nodiscard]] std::vector<std::string> names() const;

private:
    const RankTable& table_;
    std::optional<RankSet> focus_;
    std::map<std::string, RankSet> groups_;
};

} // namespace rankdbg::session
