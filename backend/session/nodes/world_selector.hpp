// Sorts the ranks that arrive into MPI programs, and picks the one to debug. A script may start several.
#pragma once

#include "session/options.hpp"
#include "wire/messages.hpp"

namespace rankdbg::session {

class WorldSelector {
public:
    WorldSelector(const Options& options, Emit emit) : options_(options), emit_(std::move(emit)) {}

    wire::down::Verdict admit(const wire::up::Claim& claim);
    void reset() { worlds_.clear(); }

    struct Choice {
        int size = 0;
        RankSet debugged;
        RankSet arrived;
        std::string path; // of the program
    };
    // Known from the chosen program's first rank on.
    [[nodiscard]] std::optional<Choice> choice() const;
    // The programs that were passed over.
    [[nodiscard]] std::vector<std::string> others() const;

private:
    struct World {
        int size = 0;
        std::string name; // the launcher's
        std::string program;
        RankSet arrived;
        bool candidate = false;
        bool chosen = false;
        std::string path;
    };

    World& open(const wire::up::Claim& claim);

    const Options& options_;
    Emit emit_;
    std::vector<World> worlds_;
};

} // namespace rankdbg::session
