// A real terminal, in tmux.
#pragma once

#include "base/text.hpp"
#include "support/sandbox.hpp"

#include <gtest/gtest.h>

namespace rankdbg::test {

class Terminal {
public:
    Terminal(const Sandbox& sandbox, const Words& command) : sandbox_(sandbox) {
        tmux({"new-session", "-d", "-x", "110", "-y", "200",
              shellJoin(command) + "; echo status $?; read line"});
    }
    ~Terminal() { tmux({"kill-server"}); }
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    void type(const std::string& text) { tmux({"send-keys", "-l", text}); }
    void press(const std::string& key) { tmux({"send-keys", key}); }
    testing::AssertionResult endsWith(const std::string& text) {
        return comesTo([&](std::string_view screen) { return screen.ends_with(text); });
    }
    testing::AssertionResult shows(const std::string& text) {
        return comesTo([&](std::string_view screen) { return screen.find(text) != std::string_view::npos; });
    }

private:
    testing::AssertionResult comesTo(const std::function<bool(std::string_view)>& fits) {
        std::string screen;
        const bool seen = eventually([&] { return fits(trim(screen = tmux({"capture-pane", "-p"}))); });
        return testing::AssertionResult(seen) << trim(screen);
    }

    std::string tmux(Words arguments) {
        arguments.insert(arguments.begin(), {"tmux", "-f", "/dev/null", "-S", sandbox_.folder() + "/tmux"});
        return io::capture(sandbox_.command(arguments), io::Duration(10000)).value().out;
    }

    const Sandbox& sandbox_;
};

} // namespace rankdbg::test
