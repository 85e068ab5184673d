// Taking hold of a job that is already running, or of its core files. It stays the user's: nothing here ever
// ends it.
#pragma once

#include "io/streams.hpp"
#include "session/nodes/node_links.hpp"
#include "session/options.hpp"
#include "wire/contact.hpp"

#include <list>

namespace rankdbg::session {

class Attachment {
public:
    struct Listener {
        io::Callback onSearched; // every host has claimed the ranks that it found
        std::function<void(const std::string&)> onFailure;
    };

    Attachment(io::Loop& loop, const Options& options, NodeLinks& nodes, Emit emit, Listener listener)
        : loop_(loop), options_(options), nodes_(nodes), emit_(std::move(emit)),
          listener_(std::move(listener)) {}
    ~Attachment() { removeContact(); }
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;

    // Starts an agent on each of the job's hosts.
    Result<> start();
    void hostSearched();
    Task<> end(Waiter& waiter);
    [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }
    // Where those ranks ran.
    [[nodiscard]] Groups<Label> hostsOfCores(const RankSet& ranks) const;

private:
    struct Command {
        std::optional<int> pid;
        std::string said;
        std::optional<io::Reader> output;
    };

    Result<> run(const std::vector<std::string>& argv);
    void removeContact();

    io::Loop& loop_;
    const Options& options_;
    NodeLinks& nodes_;
    Emit emit_;
    Listener listener_;
    std::string contactFile_;
    std::vector<std::string> hosts_;
    std::vector<wire::Core> cores_;
    std::list<Command> commands_;
    std::size_t searched_ = 0;
    io::Callback onCommandEnd_;
};

} // namespace rankdbg::session
