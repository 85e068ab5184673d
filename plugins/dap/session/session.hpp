// The client library for coroutines, with the process that it speaks to.
#pragma once

#include "client/client.hpp"
#include "dap/session/serve_process.hpp"

namespace rankdbg::dap {

using client::SharedResult;
using event::CommandResult;

// The result of a command whose type of reply is known.
template <class Reply>
struct TypedResult {
    SharedResult result;

    [[nodiscard]] bool ok() const { return result->ok; }
    [[nodiscard]] Error error() const { return client::firstErrorOf(*result); }
    [[nodiscard]] const Reply& reply() const { return client::replyOf<Reply>(*result); }
};

class Session {
public:
    struct Listener {
        client::Client::Listener client;
        std::function<void(std::string_view)> onComplaint;
        std::function<void(const Exit&)> onClosed;
    };

    Session(io::Loop& loop, const Listener& listener);

    Result<> open(const Words& command);
    [[nodiscard]] bool isOpen() const { return process_.isOpen(); }

    // The session answers in order. What it has not answered when it ends fails.
    Task<SharedResult> ask(const Request& request);
    template <class Kind>
    Task<TypedResult<typename Kind::Reply>> ask(Kind command, const client::RankChoice& ranks = {}) {
        return typed<typename Kind::Reply>(ask(Request{std::move(command), ranks.text}));
    }
    // For reading the program's files, which must not hold up a pause.
    template <class Kind>
    Task<TypedResult<typename Kind::Reply>> askOutOfTurn(Kind command) {
        return typed<typename Kind::Reply>(ask(Request{.command = std::move(command), .overtake = true}));
    }
    // Fails if one of the ranks moves before the answer has come.
    template <class Kind>
    Task<TypedResult<typename Kind::Reply>> askAtStop(Kind command, const RankSet& ranks,
                                                      const Viewpoint& at = {}) {
        return typed<typename Kind::Reply>(askUnlessStale(std::move(command), ranks, at));
    }
    // For the words of scripts, which have no typed form.
    Task<SharedResult> askText(std::string_view lines);

    client::Client& client() { return client_; }
    [[nodiscard]] const client::Job& job() const { return client_.job(); }

private:
    template <class Reply>
    static Task<TypedResult<Reply>> typed(Task<SharedResult> asked) {
        TypedResult<Reply> answered;
        answered.result = co_await asked;
        co_return answered;
    }
    Task<SharedResult> askUnlessStale(Command command, const RankSet& ranks, const Viewpoint& at);

    ServeProcess process_;
    client::Client client_;
};

// For a request that fails before it is sent.
SharedResult failedResult(const Error& error);

} // namespace rankdbg::dap
