#include "base/remote_command.hpp"

#include "base/text.hpp"

namespace rankdbg {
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

std::vector<std::string> rankdbgThroughSsh(const Remote& remote, const std::vector<std::string>& arguments,
                                           const std::vector<std::string>& options) {
    const auto rankdbg = remote.rankdbg.empty() ? "rankdbg" : quoteRemotePath(remote.rankdbg);
    auto line = "cd " + quoteRemotePath(remote.folder) + " && exec " + rankdbg;
    line += arguments.empty() ? "" : " " + shellJoin(arguments);
    std::vector<std::string> words = {"ssh", "-T"};
    for (const auto& option : options) {
        words.insert(words.end(), {"-o", option});
    }
    words.insert(words.end(), {"--", remote.host, line});
    return words;
}

std::vector<std::string> linkArguments(const Remote& remote, bool asks,
                                       const std::vector<std::string>& arguments) {
    std::vector<std::string> words = {"--link",       remote.host,  remote.folder,
                                      remote.rankdbg, remote.grace, asks ? "asks" : "silent"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

} // namespace rankdbg
