#include "dap/editor_channel.hpp"

#include "dap/protocol/framing.hpp"
#include "io/streams.hpp"

namespace rankdbg::dap {

// It blocks, so a flood of output waits in the job and not in our memory. An editor that has gone is
// noticed at the end of standard input.
void EditorChannel::send(const std::string& content) {
    io::writeAll(STDOUT_FILENO, withHeader(content));
}

void EditorChannel::respond(const Ticket& ticket, const Reply& reply) {
    send(encodeResponse(++seq_, ticket, reply));
}

void EditorChannel::tell(std::string_view name, const News& news) {
    send(encodeNews(++seq_, name, news));
}

void EditorChannel::say(std::string_view text, const char* category) {
    if (!text.empty()) {
        const std::string lead = std::exchange(openLine_, std::nullopt) ? "\n" : "";
        tell("output", news::Output{category, lead + std::string(text) + (text.ends_with('\n') ? "" : "\n")});
    }
}

void EditorChannel::show(const event::Output& output) {
    const auto label = output.ranks.empty() ? "" : '[' + output.ranks.toString() + "] ";
    std::string text;
    for (std::string_view rest = output.text; !rest.empty();) {
        const auto line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        if (openLine_ != label) {
            text += (openLine_ ? "\n" : "") + label;
        }
        text += line;
        openLine_ = line.ends_with('\n') ? Text() : label;
    }
    tell("output", news::Output{output.stream == Stream::Stderr ? "stderr" : "stdout", text});
}

void EditorChannel::beginProgress(const std::string& title) {
    endProgress();
    if (abilities.supportsProgressReporting) {
        progress_ = "start-" + std::to_string(seq_);
        tell("progressStart", news::Progress{.progressId = *progress_, .title = title, .cancellable = true});
    }
}

void EditorChannel::updateProgress(const std::string& message, Number percentage) {
    if (progress_) {
        tell("progressUpdate",
             news::Progress{.progressId = *progress_, .message = message, .percentage = percentage});
    }
}

void EditorChannel::endProgress() {
    if (const auto id = std::exchange(progress_, std::nullopt)) {
        tell("progressEnd", news::Progress{*id});
    }
}

} // namespace rankdbg::dap
