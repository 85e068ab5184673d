#include "mi/memory.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {

Task<Result<std::string>> Memory::read(ThreadId thread, Address address, std::size_t size) {
    const auto range = fmt::format("{:#x} {}", address, size);
    const auto reply = co_await connection_.send(Command("-data-read-memory-bytes").on(thread).word(range));
    std::string bytes;
    if (reply && reply->fields.list("memory").size() == 1) {
        const auto digits = reply->fields.list("memory").front().string("contents").value_or("");
        for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
            bytes += static_cast<char>(parseInt(std::string_view(digits).substr(at, 2), 16).value_or(0));
        }
    }
    if (bytes.size() != size) {
        co_return fail(fmt::format("Cannot read {} bytes at address {:#x}.", size, address));
    }
    co_return bytes;
}

Task<Result<>> Memory::write(ThreadId thread, Address address, std::string_view bytes) {
    auto arguments = fmt::format("{:#x} ", address);
    for (const char byte : bytes) {
        arguments += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    }
    return done(connection_.send(Command("-data-write-memory-bytes").on(thread).word(arguments)));
}

Task<Result<MemoryListing>> Memory::examine(Context context, std::string format, Address address) {
    // A bare `x` goes on where the last one ended, in whichever process: so the two are sent together.
    auto listing = connection_.console(fmt::format("x/{} {:#x}", format, address), context);
    auto following = connection_.console("x/1xb", context);
    const auto text = co_await listing;
    const auto next = co_await following;
    co_return text.map([&](const std::string& lines) {
        const auto digits = next ? next->find("0x") : std::string::npos;
        return MemoryListing{lines, digits != std::string::npos
                                        ? std::optional<Address>(std::strtoull(&(*next)[digits], nullptr, 16))
                                        : std::nullopt};
    });
}

Task<Result<std::string>> Memory::disassemble(Context context, std::string modifiers,
                                              std::vector<Address> range) {
    auto line = modifiers.empty() ? "disassemble" : "disassemble /" + modifiers;
    for (std::size_t i = 0; i < range.size(); ++i) {
        line += fmt::format("{}{:#x}", i == 0 ? ' ' : ',', range[i]);
    }
    return connection_.console(line, context);
}

} // namespace rankdbg::mi
