#pragma once

#include "base/text.hpp"
#include "cli/report/files.hpp"
#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {

using cli::report::Outcome;
using session::Occasion;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The long grace lets every rank reach a breakpoint on a busy machine.
inline io::Captured batch(const Sandbox& sandbox, Words options, const Words& command) {
    options.insert(options.begin(), {"--batch", "--grace", "1500", "-n", "2"});
    options.insert(options.end(), command.begin(), command.end());
    return sandbox.rankdbg(options);
}

inline cli::report::Report reportIn(const Sandbox& sandbox, const std::string& name = "r.json") {
    auto report = cli::report::fromJson(sandbox.read(name));
    if (!report) {
        throw std::runtime_error(name + ": " + report.error().message);
    }
    return *report;
}

// Waits until the report on disk fits. Each version that it meets on the way must be whole.
inline bool reportComesTo(const Sandbox& sandbox,
                          const std::function<bool(const cli::report::Report&)>& fits) {
    return eventually([&] { return !sandbox.read("r.json").empty() && fits(reportIn(sandbox)); });
}

} // namespace rankdbg::test
