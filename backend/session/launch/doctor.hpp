// `rankdbg doctor`: tries each thing that a session needs, and says how to mend what fails.
#pragma once

#include "io/loop.hpp"
#include "session/options.hpp"

namespace rankdbg::session {

BOOST_DEFINE_ENUM_CLASS(Grade, Ok, Skipped, Failed)

struct Finding {
    std::string subject;
    Grade grade = Grade::Ok;
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Finding, (), (subject, grade, text))

// Where there is a scheduler it submits a job of a few seconds, with the options' partition and account.
void examine(io::Loop& loop, const Options& options, const std::function<void(const Finding&)>& report);

} // namespace rankdbg::session
