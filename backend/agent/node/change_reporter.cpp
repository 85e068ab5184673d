#include "agent/node/change_reporter.hpp"

namespace rankdbg::agent {

void ChangeReporter::stopped(Rank rank, Stop stop) {
    stopped_.add(RankSet(rank), std::move(stop));
    send();
}

void ChangeReporter::exited(Rank rank, Exit exit, std::optional<Place> unfinalized) {
    if (unfinalized) {
        unfinalized_.add(RankSet(rank), std::move(*unfinalized));
    }
    exited_.add(RankSet(rank), std::move(exit));
    send();
}

void ChangeReporter::lost(Rank rank, std::string reason) {
    lost_.add(RankSet(rank), {std::move(reason)});
    send();
}

void ChangeReporter::found(event::Finding finding) {
    findings_.push_back(std::move(finding));
    send();
}

// What arrives during one flush merges, and leaves after the next.
Task<> ChangeReporter::send() {
    if (std::exchange(sending_, true)) {
        co_return;
    }
    while (!stopped_.empty() || !exited_.empty() || !lost_.empty() || !findings_.empty()) {
        const wire::Up changes = wire::up::Changes{stopped_.take(), exited_.take(), lost_.take(),
                                                   unfinalized_.take(), std::exchange(findings_, {})};
        co_await output_.flush();
        if (!silent_) {
            channel_.send(changes);
        }
    }
    sending_ = false;
}

} // namespace rankdbg::agent
