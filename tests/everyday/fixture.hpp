// A job on one of this folder's programs.
#pragma once

#include "present/format.hpp"
#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {

using testing::HasSubstr;
using testing::Not;

inline std::string at(const std::string& name, const std::string& file = "everyday.c") {
    return mark("../everyday/" + file, name);
}

class EverydayJob : public testing::Test {
protected:
    // Three ranks in two GDBs, so that a command meets both a shared GDB and a second one.
    Debugger& startAt(const std::string& location, const std::string& name = "everyday") {
        job_.emplace(sandbox,
                     Words{"--grace", "20000", "--batch", "--ranks-per-gdb", "2", "-n", "3", program(name)})
            .start();
        job_->must("tbreak " + location);
        job_->go("continue");
        return *job_;
    }

    std::string answers(const std::string& command) { return summary(job_->run(command)); }
    // As the prompt shows it.
    std::string text(const std::string& command) {
        const auto result = job_->run(command);
        return formatResult(result) + result.error.value_or("");
    }

    Sandbox sandbox;

private:
    std::optional<Debugger> job_;
};

} // namespace rankdbg::test
