// Owns the `rankdbg serve` process, or the ssh that runs it.
#pragma once

#include "client/event_decoder.hpp"
#include "client/transport.hpp"
#include "dap/protocol/configuration.hpp"
#include "io/streams.hpp"

namespace rankdbg::dap {

class ServeProcess : public client::Transport {
public:
    struct Listener {
        std::function<void(Event)> onEvent;
        std::function<void(std::string_view)> onComplaint; // a line of its standard error
        std::function<void(const Exit&)> onClosed;
    };

    ServeProcess(io::Loop& loop, Listener listener);

    Result<> open(const Words& command);
    [[nodiscard]] bool isOpen() const { return open_; }
    void write(std::string_view bytes) override;
    void closeInput() override;

private:
    void handOver(std::vector<client::DecodedEvent> events) const;
    void closed(const Exit& exit);

    io::Loop& loop_;
    Listener listener_;
    client::EventDecoder decoder_;
    io::LineSplitter complaints_;
    std::optional<io::Writer> input_;
    std::optional<io::Reader> output_;
    std::optional<io::Reader> errors_;
    bool open_ = false;
};

} // namespace rankdbg::dap
