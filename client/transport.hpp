// The way to a `rankdbg serve`. The front end owns the process, and hands what it reads to the Client.
#pragma once

#include <string_view>

namespace rankdbg::client {

class Transport {
public:
    virtual ~Transport() = default;

    // Must not block.
    virtual void write(std::string_view bytes) = 0;
    // Closes the session's input once all that was written has gone out.
    virtual void closeInput() = 0;
};

} // namespace rankdbg::client
