// A job on one of this folder's programs, and tables of expressions with their values.
#pragma once

#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {

inline std::string at(const std::string& file, const std::string& name) {
    return mark("../data/" + file, name);
}

class DataJob : public testing::Test {
protected:
    Debugger& start(const std::string& path, int ranks, const Words& arguments = {}) {
        // A long grace, so that a busy machine does not split ranks that run the same code.
        Words words = {"--grace", "20000", "--batch", "-n", std::to_string(ranks), path};
        words.insert(words.end(), arguments.begin(), arguments.end());
        job_.emplace(sandbox, words).start();
        return *job_;
    }

    void runTo(const std::string& location) {
        job_->must("tbreak " + location);
        job_->go("continue");
    }

    // Each row is an expression and its value on rank 0. A value that ends in * is only the beginning.
    void expectValues(const std::vector<std::pair<std::string, std::string>>& rows) {
        for (const auto& [expression, value] : rows) {
            const auto shown = summary(job_->run("on 0 print " + expression)).substr(3);
            const auto length = value.ends_with('*') ? value.size() - 1 : std::string::npos;
            EXPECT_EQ(shown.substr(0, length), value.substr(0, length)) << expression;
        }
    }

    // "name = value" for each part, on the lowest rank.
    Words parts(const std::string& command) {
        Words found;
        for (const auto& part : variablesOf(job_->must(command))) {
            found.push_back(part.name + " = " + part.groups.front().value.value_or(ValueText{"?"}).value);
        }
        return found;
    }

    Sandbox sandbox;

private:
    std::optional<Debugger> job_;
};

} // namespace rankdbg::test
