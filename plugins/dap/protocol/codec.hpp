// The JSON of the Debug Adapter Protocol. No I/O, and no other file of the adapter sees JSON.
#pragma once

#include "base/result.hpp"
#include "dap/protocol/replies.hpp"

namespace rankdbg::dap {

struct Message {
    Ticket ticket; // as far as it could be read
    Result<Arguments> arguments;
};
// Takes any bytes, and never throws.
Message decodeMessage(std::string_view content);

using Reply = Result<Body>;
std::string encodeResponse(int seq, const Ticket& ticket, const Reply& reply);
std::string encodeNews(int seq, std::string_view name, const News& news);

} // namespace rankdbg::dap
