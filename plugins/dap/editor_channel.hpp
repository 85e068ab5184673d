// All that the adapter says to the editor goes through here, onto standard output.
#pragma once

#include "api/events.hpp"
#include "dap/protocol/codec.hpp"

namespace rankdbg::dap {

class EditorChannel {
public:
    void respond(const Ticket& ticket, const Reply& reply);
    void tell(std::string_view name, const News& news = body::None());
    // Whole lines for the debug console.
    void say(std::string_view text, const char* category = "console");
    void show(const event::Output& output);

    // An editor that cannot show progress gets the console's lines about the job, and no more.
    void beginProgress(const std::string& title);
    void updateProgress(const std::string& message, Number percentage = {});
    void endProgress();
    [[nodiscard]] bool isProgress(const Text& id) const { return progress_ && id == progress_; }

    [[nodiscard]] int lineOut(int line) const { return line - (abilities.linesStartAt1 ? 0 : 1); }
    [[nodiscard]] int lineIn(int line) const { return line + (abilities.linesStartAt1 ? 0 : 1); }
    [[nodiscard]] int firstColumn() const { return abilities.columnsStartAt1 ? 1 : 0; }

    request::Initialize abilities;

private:
    void send(const std::string& content);

    int seq_ = 0;
    Text progress_;
    Text openLine_; // the label of a line of output that has not ended
};

} // namespace rankdbg::dap
