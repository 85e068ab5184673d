// Owns the `rankdbg serve` process, or the ssh that runs it.
#pragma once

#include "api/commands.hpp"
#include "api/events.hpp"
#include "dap/protocol/configuration.hpp"
#include "io/streams.hpp"

namespace rankdbg::dap {

using event::CommandResult;

class Link {
public:
    struct Listener {
        std::function<void(const Event&)> onEvent; // results too, before their askers have them
        std::function<void(std::string_view)> onComplaint;
        std::function<void(const Exit&)> onClosed;
    };

    Link(io::Loop& loop, Listener listener);

    Result<> open(const Words& command);
    [[nodiscard]] bool isOpen() const { return open_; }
    // The session answers in order. What it has not answered when it ends fails.
    Task<CommandResult> ask(const Request& request);
    Task<CommandResult> ask(Command command, const RankSet& ranks);
    // For the words of scripts, which have no typed form.
    Task<CommandResult> askText(std::string_view command);
    // The session then ends, and cancels a job that it started.
    void hangUp();

private:
    Task<CommandResult> send(const std::string& line);
    void received(std::string_view line);
    void closed(const Exit& exit);

    io::Loop& loop_;
    Listener listener_;
    io::LineSplitter events_;
    io::LineSplitter complaints_;
    std::optional<io::Writer> input_;
    std::optional<io::Reader> output_;
    std::optional<io::Reader> errors_;
    std::map<std::int64_t, Promise<CommandResult>> asked_;
    std::int64_t lastId_ = 0;
    bool open_ = false;
    bool hungUp_ = false;
};

// Why a command failed, in one piece of text.
Error failureOf(const CommandResult& result);
// Null if no group has that rank.
template <class T>
const Group<T>* groupOf(const Groups<T>& groups, Rank rank) {
    const auto found =
        std::ranges::find_if(groups, [&](const auto& group) { return group.ranks.contains(rank); });
    return found == groups.end() ? nullptr : &*found;
}

} // namespace rankdbg::dap
