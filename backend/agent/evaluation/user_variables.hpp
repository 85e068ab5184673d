// One rank's $rank, $size and $host, its history and the variables that the user has set. GDB has such
// variables too, but one set for all the ranks that share it.
#pragma once

#include "base/ids.hpp"
#include "values/value.hpp"

#include <map>
#include <variant>

namespace rankdbg::agent {

struct RankFacts {
    Rank rank;
    int size = 1;
    std::string host;
    int pid = 0;
};

class UserVariables {
public:
    // A value from Fortran is here. One from C or C++ is in GDB, under a name of this rank's own.
    using Kept = std::variant<values::Value, std::string>;

    explicit UserVariables(RankFacts facts) : facts_(std::move(facts)) {}

    [[nodiscard]] const RankFacts& facts() const { return facts_; }
    static bool isFact(const std::string& name);
    // By what follows the $. Nothing for a name that is not ours, such as a register's. A number of the
    // history that this rank lacks is a Problem.
    [[nodiscard]] std::optional<Kept> find(const std::string& name) const;
    // A Problem for a name that cannot be set.
    static void requireSettable(const std::string& name);
    // For a name, or a number of the history. It copies a small value, and so must run on a fiber.
    void keep(const std::string& name, const values::Value& value);
    void keepInGdb(const std::string& name);
    [[nodiscard]] std::string nameInGdb(const std::string& name) const;

private:
    void store(const std::string& name, Kept kept);

    RankFacts facts_;
    std::map<std::string, Kept> named_;
    std::map<int, Kept> history_;
};

} // namespace rankdbg::agent
