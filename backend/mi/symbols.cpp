#include "mi/symbols.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// Line 17 of "/a/b.c" starts at address 0x11c5 <main+12> and ends at ...
// No line number information available for address 0x11c5 <main+12>
Place placeIn(const Result<Reply>& reply) {
    std::string_view text = reply ? std::string_view(reply->console) : "";
    Place place;
    const auto open = text.find('"');
    const auto close = text.substr(0, text.find('\n')).rfind('"'); // a line for each process may follow
    if (text.starts_with("Line ") && open < close && close != std::string_view::npos) {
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

Task<bool> Symbols::hasSymbol(ThreadId thread, std::string name) {
    co_return (co_await connection_.send(Command::console("info address " + name).on(thread))).has_value();
}

Task<std::optional<Address>> Symbols::functionStart(ThreadId thread, Address address) {
    const auto command = Command::console(fmt::format("info symbol {:#x}", address)).on(thread);
    const auto reply = co_await connection_.send(command);
    const auto words = split(reply ? std::string_view(reply->console) : "", ' '); // halo + 16 in section ...
    if (words.size() < 3 || words[0] == "No") {
        co_return std::nullopt;
    }
    co_return address - static_cast<Address>(words[1] == "+" ? parseInt(words[2]).value_or(0) : 0);
}

Task<Result<std::vector<Symbol>>> Symbols::functionsMatching(ThreadId thread, std::string pattern) {
    const auto command = Command("-symbol-info-functions").on(thread).word("--name").quoted(pattern);
    return decoded(connection_.send(command), [](const Reply& reply) {
        std::vector<Symbol> found;
        if (const auto* symbols = reply.fields.find("symbols")) {
            for (const auto& file : symbols->list("debug")) {
                for (const auto& symbol : file.list("symbols")) {
                    found.push_back({symbol.string("name").value_or(""),
                                     {.line = symbol.number("line"), .path = file.string("fullname")}});
                }
            }
        }
        return found;
    });
}

Task<Result<std::vector<std::string>>> Symbols::sourceFiles(ThreadId thread) {
    return decoded(
        connection_.send(Command("-file-list-exec-source-files").on(thread)), [](const Reply& reply) {
            std::vector<std::string> paths;
            for (const auto& file : reply.fields.list("files")) {
                paths.push_back(file.string("fullname").value_or(file.string("file").value_or("")));
            }
            return paths;
        });
}

Task<Result<std::string>> Symbols::info(Context context, std::string subject, std::string argument) {
    return connection_.console(fmt::format("info {} {}", subject, argument), context);
}

Task<Place> Symbols::placeAt(InferiorId inferior, Address address) {
    return placeOf(inferior, fmt::format("*{:#x}", address));
}

Task<Place> Symbols::placeOf(InferiorId inferior, std::string location) {
    const auto command =
        Command::console("with filename-display absolute -- info line " + location).on(inferior);
    connection_.send(Command::deselectThread());
    co_return placeIn(co_await connection_.send(command));
}

Task<std::optional<int>> Symbols::lineAt(ThreadId thread, CodePoint point) {
    const auto command = Command::console(fmt::format("info line *{:#x}", point.address)).on(thread);
    const auto place = placeIn(co_await connection_.send(command));
    co_return place.file == point.place.file ? place.line : std::nullopt;
}

} // namespace rankdbg::mi
