// The processes between a front end and a session on another machine. Each function is one process, takes the
// words that follow its option, and gives the exit status.
//
//     front end - link - ssh ~ sshd - rankdbg serve
//     front end - link - ssh ~ sshd - joiner - keeper - rankdbg serve        with a grace time
#pragma once

#include "base/result.hpp"

#include <string>
#include <vector>

namespace rankdbg::cli::remote {

using Words = std::vector<std::string>;

// --link, with the words of linkArguments(). It speaks for the session, asks ssh's questions, and reconnects.
int linkToSession(const Words& words);
// --join NAME [GRACE ARGUMENT...]. It connects ssh to the keeper, which it starts if there are arguments.
int joinKeeper(const Words& words);
// --keep FILE GRACE ARGUMENT... It runs `rankdbg ARGUMENT...`, and outlives ssh by the grace time.
int keepSession(const Words& words);

// The joiner's status if there is no such keeper.
constexpr int sessionIsGone = 75;
// In seconds.
Result<int> parseGrace(const std::string& text);

} // namespace rankdbg::cli::remote
