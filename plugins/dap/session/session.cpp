#include "dap/session/session.hpp"

namespace rankdbg::dap {
namespace {

client::ResultHandler resolving(const Promise<SharedResult>& promise) {
    return [promise](const SharedResult& result) { promise.resolve(result); };
}

} // namespace

Session::Session(io::Loop& loop, const Listener& listener)
    : process_(loop,
               {[this](Event event) { client_.receive(std::make_shared<const Event>(std::move(event))); },
                listener.onComplaint,
                [this, onClosed = listener.onClosed](const Exit& exit) {
                    client_.closed();
                    onClosed(exit);
                }}),
      client_(process_, listener.client) {}

Result<> Session::open(const Words& command) {
    return process_.open(command).map([this] { client_.opened(); });
}

Task<SharedResult> Session::ask(const Request& request) {
    const Promise<SharedResult> promise;
    client_.send(request, resolving(promise));
    return promise.task();
}

Task<SharedResult> Session::askText(std::string_view lines) {
    const Promise<SharedResult> promise;
    client_.sendText(lines, resolving(promise));
    return promise.task();
}

Task<SharedResult> Session::askUnlessStale(Command command, const RankSet& ranks, const Viewpoint& at) {
    const Promise<SharedResult> promise;
    client_.sendAtStop(std::move(command), ranks, at, resolving(promise), [promise] {
        promise.resolve(failedResult({"The rank has moved since that was shown.", ErrorKind::Running}));
    });
    return promise.task();
}

SharedResult failedResult(const Error& error) {
    return std::make_shared<const CommandResult>(resultOf(error));
}

} // namespace rankdbg::dap
