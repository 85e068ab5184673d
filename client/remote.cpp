#include "client/remote.hpp"

#include "base/text.hpp"

namespace rankdbg::client {
namespace {

// The host's shell must see a leading "~/" unquoted, since only it knows the home folder.
std::string quoteRemotePath(const std::string& path) {
    if (path.empty() || path == "~" || path == "~/") {
        return "~";
    }
    if (path.starts_with("~/")) {
        return "~/" + shellQuote(path.substr(2));
    }
    return shellQuote(path.starts_with('-') ? "./" + path : path);
}

} // namespace

std::vector<std::string> rankdbgThroughSsh(const Remote& remote, const std::vector<std::string>& arguments) {
    const auto rankdbg = remote.rankdbg.empty() ? "rankdbg" : quoteRemotePath(remote.rankdbg);
    auto line = "cd " + quoteRemotePath(remote.folder) + " && exec " + rankdbg;
    line += arguments.empty() ? "" : " " + shellJoin(arguments);
    return {"ssh", "-T", "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5", "--", remote.host, line};
}

std::vector<std::string> serveThroughSsh(const Remote& remote, const std::vector<std::string>& arguments) {
    auto words = arguments;
    words.insert(words.begin(), "serve");
    return rankdbgThroughSsh(remote, words);
}

} // namespace rankdbg::client
