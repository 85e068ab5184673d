// From an address to its place in the source.

#include "base/text.hpp"
#include "mi/command.hpp"
#include "mi/connection.hpp"
#include "mi/gdb.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// Line 17 of "/a/b.c" starts at address 0x11c5 <main+12> and ends at ...
// No line number information available for address 0x11c5 <main+12>
Place placeIn(const Result<Reply>& reply) {
    std::string_view text = reply ? std::string_view(reply->console) : "";
    Place place;
    const auto open = text.find('"');
    const auto close = text.rfind('"');
    if (text.starts_with("Line ") && open < close) {
        place.line = parseInt(splitWord(splitWord(text).second).first);
        place.path = text.substr(open + 1, close - open - 1);
        place.file = baseName(*place.path);
        text.remove_prefix(close);
    }
    if (const auto from = text.find('<'); from != std::string_view::npos) {
        auto symbol = text.substr(from + 1, text.find(" and ends at") - from - 1);
        symbol = symbol.substr(0, symbol.rfind('>'));
        place.function = symbol.substr(0, std::min(symbol.rfind('+'), symbol.find('(')));
    }
    return place;
}

} // namespace

Task<Place> Gdb::placeAt(InferiorId inferior, Address address) {
    const auto command =
        Command::console(fmt::format("with filename-display absolute -- info line *{:#x}", address))
            .on(inferior);
    connection_->send(Command::deselectThread());
    co_return placeIn(co_await connection_->send(command));
}

Task<std::optional<int>> Gdb::lineAt(ThreadId thread, CodePoint point) {
    const auto command = Command::console(fmt::format("info line *{:#x}", point.address)).on(thread);
    const auto place = placeIn(co_await connection_->send(command));
    co_return place.file == point.place.file ? place.line : std::nullopt;
}

} // namespace rankdbg::mi
