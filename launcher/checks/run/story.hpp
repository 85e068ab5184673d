// What one rank has done and received so far, compared with the saved run. It tells a difference in words.
#pragma once

#include "checks/run/channels.hpp"
#include "checks/run/payloads.hpp"
#include "runs/course.hpp"

namespace rankdbg::check {

inline runs::Course* course = nullptr;
inline runs::Settings::Mode runMode = runs::Settings::Mode::Off;
inline bool sameRankCount = false; // as the saved run, by what all ranks have agreed on

// How the data of a rank, or of all ranks of a reduction, compare.
enum class Likeness : int { Same, Tolerated, Unknown, Different };

// Before the call is made, so that a rank stops with what differs still unsent.
Likeness tellStep(const Call& call, const runs::Record& record, const Pieces& pieces,
                  const Context* comm = nullptr);
// `size` is how many bytes came, if that may be fewer than the pieces hold.
void tellInput(const Call& call, const runs::Record& record, const Pieces& pieces,
               std::size_t size = SIZE_MAX);
// `inputs` are this rank's, or with `ofAll` those of every rank.
void tellResult(const Call& call, const runs::Record& record, const Pieces& pieces, Likeness inputs,
                bool ofAll);

// Ways for a difference to come in that no message shows.
void noteWindow();
void noteDisorder(const char* why);

void tellNews();
// Collective over all ranks.
void tellSummary();

} // namespace rankdbg::check
